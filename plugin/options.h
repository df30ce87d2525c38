/* The plugin's options.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PLUGIN_OPTIONS_H
#define CCFI_PLUGIN_OPTIONS_H

#include "plugin/gcc.h"

namespace ccfi
{

const unsigned PROTECT_POINTERS = CCFI_PROTECT_FPTR | CCFI_PROTECT_VPTR;

const unsigned PROTECT_DEFAULT = CCFI_PROTECT_RETURN | PROTECT_POINTERS;

const unsigned PROTECT_ALL = PROTECT_DEFAULT | CCFI_PROTECT_OPS;

const std::pair<const char *, unsigned> protection_names[]
    = { { "return", CCFI_PROTECT_RETURN },
	{ "fptr", CCFI_PROTECT_FPTR },
	{ "vptr", CCFI_PROTECT_VPTR },
	{ "ops", CCFI_PROTECT_OPS } };

struct plugin_options
{
  ccfi_abi_kind abi = CCFI_ABI_SYSV;
  unsigned protections = PROTECT_DEFAULT;
  bool fast = false;
  bool untyped_copies = true;
  bool warn = false;
  bool pad_stack = false;
  bool stats = false;
};

extern plugin_options options;
extern const char options_help[];

inline bool
pinned_p ()
{
  return options.abi == CCFI_ABI_PINNED;
}

/* Set the options from PLUGIN's arguments.  A bad one is an error.  */
void parse_options (const plugin_name_args &plugin);

/* Return the parts of TEXT between each SEPARATOR, empty ones too.  */
std::vector<std::string> split (const std::string &text, char separator);

} // namespace ccfi

#endif
