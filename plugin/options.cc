/* The plugin's options, and which of them hold for a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/options.h"

namespace ccfi
{

plugin_options options;

const char options_help[]
    = "Options of ccfi, each as -fplugin-arg-ccfi-OPTION:\n"
      "  protect=LIST  what to check: any of return, fptr and vptr, joined\n"
      "                by commas; all three by default\n"
      "  copies=all    memcpy and its kin carry valid pointers (default)\n"
      "  copies=typed  only where the type shows that they may be there\n"
      "  abi=sysv      keep the usual calling convention (default)\n"
      "  help          print this text";

namespace
{

/* No source file can spell a name with a space.  */
const char protections_attribute[] = "ccfi protections";

void
reject_value (const plugin_argument &argument, const char *valid)
{
  error ("%<-fplugin-arg-ccfi-%s%> takes %s, not %qs", argument.key, valid,
	 argument.value ? argument.value : "");
}

void
parse_protections (const plugin_argument &argument)
{
  std::string list = argument.value ? argument.value : "";
  options.protections = 0;
  for (size_t start = 0; start <= list.size ();)
    {
      std::string word = list.substr (start, list.find (',', start) - start);
      start += word.size () + 1;
      if (word == "return")
	options.protections |= CCFI_PROTECT_RETURN;
      else if (word == "fptr")
	options.protections |= CCFI_PROTECT_FPTR;
      else if (word == "vptr")
	options.protections |= CCFI_PROTECT_VPTR;
      else
	{
	  reject_value (argument, "a list of return, fptr and vptr");
	  return;
	}
    }
}

void
parse_argument (const plugin_argument &argument)
{
  std::string key = argument.key;
  std::string value = argument.value ? argument.value : "";
  if (key == "protect")
    parse_protections (argument);
  else if (key == "copies")
    {
      options.untyped_copies = value != "typed";
      if (value != "all" && value != "typed")
	reject_value (argument, "all or typed");
    }
  else if (key == "abi")
    {
      if (value != "sysv")
	reject_value (argument, "sysv");
    }
  else if (key == "help")
    fnotice (stderr, "%s\n", options_help);
  else
    error ("unknown option %<-fplugin-arg-ccfi-%s%>; the valid ones are "
	   "%<abi%>, %<copies%>, %<help%> and %<protect%>",
	   argument.key);
}

} // namespace

void
parse_options (const plugin_name_args &plugin)
{
  for (int i = 0; i < plugin.argc; i++)
    parse_argument (plugin.argv[i]);
}

void
remember_protections (tree fndecl)
{
  if (lookup_attribute (protections_attribute, DECL_ATTRIBUTES (fndecl)))
    return;
  tree bits = build_int_cst (unsigned_type_node, options.protections);
  DECL_ATTRIBUTES (fndecl) = tree_cons (get_identifier (protections_attribute),
					build_tree_list (NULL_TREE, bits),
					DECL_ATTRIBUTES (fndecl));
}

unsigned
protections_of (tree fndecl)
{
  tree attribute
      = lookup_attribute (protections_attribute, DECL_ATTRIBUTES (fndecl));
  if (attribute)
    return tree_to_uhwi (TREE_VALUE (TREE_VALUE (attribute)));

  /* This one was compiled with -flto and without the plugin.  Only the RTL
     passes still come in time.  */
  if (in_lto_p && !DECL_ARTIFICIAL (DECL_ORIGIN (fndecl)))
    return options.protections & CCFI_PROTECT_RETURN;
  return options.protections;
}

} // namespace ccfi
