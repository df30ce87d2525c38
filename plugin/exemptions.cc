/* What the ignorelist says of a function, type, field or variable.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/exemptions.h"

#include "plugin/names.h"
#include "plugin/source-files.h"

namespace ccfi
{
namespace
{

using names = std::vector<std::string>;

exemptions
exemptions_of (const char *prefix, const names &forms, exemptions found = {})
{
  for (const std::string &form : forms)
    consult_ignorelist (prefix, form, found);
  return found;
}

/* The real file, and the one that #line names, such as a grammar.  */
names
file_names (tree fndecl)
{
  names forms;
  for (const char *file : { file_of (fndecl), DECL_SOURCE_FILE (fndecl) })
    if (file)
      forms.insert (forms.end (),
		    { file, startswith (file, "./") ? file + 2 : "" });
  return forms;
}

names
function_names (tree fndecl)
{
  names forms = { symbol_name (fndecl), function_name (fndecl),
		  qualified_name (fndecl) };
  /* Only the front end can spell "operator int".  */
  tree owner = DECL_CONTEXT (fndecl);
  if (DECL_NAME (fndecl) && id_equal (DECL_NAME (fndecl), "__conv_op ")
      && owner && TYPE_P (owner))
    for (const std::string &scope :
	 { type_name (owner), qualified_name (owner) })
      forms.push_back (scope + "::" + lang_hooks.dwarf_name (fndecl, 0));
  return forms;
}

/* Return the declaration of TYPE if that is a typedef, or null.  */
tree
typedef_of (tree type)
{
  tree name = TYPE_NAME (type);
  return name && TREE_CODE (name) == TYPE_DECL && DECL_ORIGINAL_TYPE (name)
	     ? name
	     : NULL_TREE;
}

void
add_typedef (names &forms, tree decl)
{
  if (DECL_NAME (decl))
    forms.insert (forms.end (), { IDENTIFIER_POINTER (DECL_NAME (decl)),
				  qualified_name (decl) });
}

/* A structure goes by all of its typedefs, however it is spelled here; but not
   by those in a class, such as a container's value_type.  */
names
type_names (tree type)
{
  names forms = { type_name (type), qualified_name (type) };
  for (tree decl = typedef_of (type); decl;
       decl = typedef_of (DECL_ORIGINAL_TYPE (decl)))
    add_typedef (forms, decl);
  if (RECORD_OR_UNION_TYPE_P (type))
    for (tree variant = TYPE_MAIN_VARIANT (type); variant;
	 variant = TYPE_NEXT_VARIANT (variant))
      if (tree decl = typedef_of (variant))
	if (!decl_type_context (decl) && !decl_function_context (decl))
	  add_typedef (forms, decl);
  return forms;
}

} // namespace

exemptions
exemptions_of_function (tree fndecl)
{
  exemptions found;
  if (ignorelist_has_p ("src"))
    found = exemptions_of ("src", file_names (fndecl));
  return ignorelist_has_p ("fun")
	     ? exemptions_of ("fun", function_names (fndecl), found)
	     : found;
}

exemptions
exemptions_of_blocks (tree fndecl)
{
  return ignorelist_has_p ("alloc")
	     ? exemptions_of ("alloc", function_names (fndecl))
	     : exemptions ();
}

exemptions
exemptions_of_type (tree type)
{
  if (!ignorelist_has_p ("type"))
    return {};
  exemptions found = exemptions_of ("type", type_names (type));
  /* The typedef may be of the function, not of the pointer.  */
  return POINTER_TYPE_P (type) && FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))
	     ? exemptions_of ("type", type_names (TREE_TYPE (type)), found)
	     : found;
}

exemptions
exemptions_of_variable (tree decl)
{
  if (!ignorelist_has_p ("global") || !VAR_P (decl) || !is_global_var (decl)
      || !DECL_NAME (decl))
    return {};
  names forms = { holder_name (decl), qualified_name (decl) };
  if (tree owner = decl_type_context (decl))
    forms.push_back (type_name (owner) + "::" + holder_name (decl));
  /* In C, asking would give a static local its number, out of turn.  */
  if (DECL_ASSEMBLER_NAME_SET_P (decl) || lang_GNU_CXX ())
    forms.push_back (symbol_name (decl));
  return exemptions_of ("global", forms);
}

exemptions
exemptions_of_field (tree field, tree record)
{
  if (!ignorelist_has_p ("field") || !DECL_NAME (field))
    return {};
  std::string name = IDENTIFIER_POINTER (DECL_NAME (field));
  names forms = { name, holder_name (field), qualified_name (field) };
  for (const std::string &owner : type_names (record))
    for (const char *separator : { ".", "::" })
      if (!owner.empty ())
	forms.push_back (std::string (owner).append (separator).append (name));
  return exemptions_of ("field", forms);
}

} // namespace ccfi
