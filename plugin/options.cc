/* The plugin's options.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/options.h"

#include "plugin/ignorelist.h"

#include "opts.h"
#include "toplev.h"

#include <fnmatch.h>

namespace ccfi
{

plugin_options options;

const char options_help[]
    = "Options of ccfi, each as -fplugin-arg-ccfi-OPTION:\n"
      "  protect=LIST  what to check: any of return, fptr, vptr and ops,\n"
      "                joined by commas; the first three by default\n"
      "  level=full    bind each pointer to its place by a MAC (default)\n"
      "  level=fast    check types and mask return addresses, with no MAC\n"
      "  copies=all    memcpy and its kin carry valid pointers (default)\n"
      "  copies=typed  only where the type shows that they may be there\n"
      "  ignorelist=FILE  leave the code and types in FILE loose or "
      "unchecked\n"
      "  warn          point at code that may draw a false alarm\n"
      "  abi=sysv      keep the usual calling convention (default)\n"
      "  abi=pinned    keep the key in xmm5-15; all must be built so\n"
      "  randomize=stack  pad each frame that calls by a random amount\n"
      "  stats         count MACs and checks, for CCFI_OPTIONS=stats=PATH\n"
      "  help          print this text";

namespace
{

void
reject_value (const plugin_argument &argument, const char *valid)
{
  error ("%<-fplugin-arg-ccfi-%s%> takes %s, not %qs", argument.key, valid,
	 argument.value ? argument.value : "");
}

/* Return the protections whose names fit GLOB.  */
unsigned
protections_matching (const std::string &glob)
{
  unsigned matched = 0;
  for (auto [name, protection] : protection_names)
    matched |= fnmatch (glob.c_str (), name, 0) == 0 ? protection : 0;
  return matched;
}

void
parse_protections (const plugin_argument &argument)
{
  options.protections = 0;
  for (const std::string &word :
       split (argument.value ? argument.value : "", ','))
    {
      if (!protections_matching (word))
	{
	  reject_value (argument, "a list of return, fptr, vptr and ops");
	  return;
	}
      options.protections |= protections_matching (word);
    }
  /* A table is only as good as the functions in it.  */
  if (options.protections & CCFI_PROTECT_OPS)
    options.protections |= CCFI_PROTECT_FPTR;
}

void
parse_argument (const plugin_argument &argument)
{
  std::string key = argument.key;
  std::string value = argument.value ? argument.value : "";
  if (key == "protect")
    parse_protections (argument);
  else if (key == "level")
    {
      options.fast = value == "fast";
      if (value != "full" && value != "fast")
	reject_value (argument, "full or fast");
    }
  else if (key == "copies")
    {
      options.untyped_copies = value != "typed";
      if (value != "all" && value != "typed")
	reject_value (argument, "all or typed");
    }
  else if (key == "abi")
    {
      options.abi = value == "pinned" ? CCFI_ABI_PINNED : CCFI_ABI_SYSV;
      if (value != "sysv" && value != "pinned")
	reject_value (argument, "sysv or pinned");
    }
  else if (key == "randomize")
    {
      options.pad_stack = true;
      if (value != "stack")
	reject_value (argument, "stack");
    }
  else if (key == "ignorelist")
    {
      if (value.empty ())
	reject_value (argument, "a file");
      else
	read_ignorelist (argument.value);
    }
  else if (key == "warn" || key == "stats")
    {
      (key == "warn" ? options.warn : options.stats) = true;
      if (argument.value)
	reject_value (argument, "no value");
    }
  else if (key == "help")
    fnotice (stderr, "%s\n", options_help);
  else
    error ("unknown option %<-fplugin-arg-ccfi-%s%>; the valid ones are "
	   "%<abi%>, %<copies%>, %<help%>, %<ignorelist%>, %<level%>, "
	   "%<protect%>, %<randomize%>, %<stats%> and %<warn%>",
	   argument.key);
}

} // namespace

void
parse_options (const plugin_name_args &plugin)
{
  /* Not PLUGIN's own argv: there a value has lost a character at its end for
     each equals sign in it.  */
  std::string prefix = std::string (plugin.base_name) + '-';
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    {
      const cl_decoded_option &option = save_decoded_options[i];
      if (option.opt_index != OPT_fplugin_arg_
	  || !startswith (option.arg, prefix.c_str ()))
	continue;
      std::string text = option.arg + prefix.size ();
      char *value = strchr (text.data (), '=');
      if (value)
	*value++ = '\0';
      parse_argument ({ text.data (), value });
    }
  options.fast |= ignorelist_all_fast_p ();
}

std::vector<std::string>
split (const std::string &text, char separator)
{
  std::vector<std::string> parts;
  for (size_t start = 0; start <= text.size ();
       start += parts.back ().size () + 1)
    parts.push_back (
	text.substr (start, text.find (separator, start) - start));
  return parts;
}

} // namespace ccfi
