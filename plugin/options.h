/* The plugin's options, and which of them hold for a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PLUGIN_OPTIONS_H
#define CCFI_PLUGIN_OPTIONS_H

#include "plugin/gcc.h"

namespace ccfi
{

const unsigned PROTECT_POINTERS = CCFI_PROTECT_FPTR | CCFI_PROTECT_VPTR;

struct plugin_options
{
  ccfi_abi_kind abi = CCFI_ABI_SYSV;
  unsigned protections = CCFI_PROTECT_RETURN | PROTECT_POINTERS;
  bool untyped_copies = true;
};

extern plugin_options options;
extern const char options_help[];

/* Set the options from PLUGIN's arguments.  A bad one is an error.  */
void parse_options (const plugin_name_args &plugin);

/* Store the protections in FNDECL, so that they reach link time with it.  */
void remember_protections (tree fndecl);

/* Return the ccfi_protection bits for FNDECL.  */
unsigned protections_of (tree fndecl);

/* Whether FNDECL signs the pointers that it stores.  It signs all kinds if it
   checks any, since other objects may check the rest.  */
inline bool
signs_pointers_p (tree fndecl)
{
  return protections_of (fndecl) & PROTECT_POINTERS;
}

} // namespace ccfi

#endif
