/* The names by which reports and the ignorelist know things.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/names.h"

namespace ccfi
{
namespace
{

const char record_attribute[] = "ccfi record name";

std::string
spelled (tree identifier)
{
  return identifier && !IDENTIFIER_ANON_P (identifier)
	     ? IDENTIFIER_POINTER (identifier)
	     : "";
}

std::string
own_name (tree type)
{
  return spelled (identifier_of (type));
}

/* C++ calls its constructors __ct_base and the like.  */
std::string
decl_name (tree decl)
{
  tree scope = DECL_CONTEXT (decl);
  if (TREE_CODE (decl) == FUNCTION_DECL && scope && TYPE_P (scope))
    {
      if (DECL_CXX_CONSTRUCTOR_P (decl))
	return type_name (scope);
      if (DECL_CXX_DESTRUCTOR_P (decl))
	return "~" + type_name (scope);
    }
  return spelled (DECL_NAME (decl));
}

} // namespace

tree
first_field (tree type)
{
  tree field = RECORD_OR_UNION_TYPE_P (type) ? TYPE_FIELDS (type) : NULL_TREE;
  while (field && TREE_CODE (field) != FIELD_DECL)
    field = DECL_CHAIN (field);
  return field;
}

tree
identifier_of (tree type)
{
  return TYPE_NAME (type) ? TYPE_IDENTIFIER (type) : NULL_TREE;
}

std::string
type_name (tree type)
{
  std::string name = own_name (TYPE_MAIN_VARIANT (type));
  tree field = name.empty () ? first_field (type) : NULL_TREE;
  if (tree remembered
      = field ? lookup_attribute (record_attribute, DECL_ATTRIBUTES (field))
	      : NULL_TREE)
    return spelled (TREE_VALUE (TREE_VALUE (remembered)));
  return name.empty () ? own_name (type) : name;
}

std::string
bare_function_name (tree fndecl)
{
  /* Drop the suffix of a clone, such as ".constprop.0".  */
  std::string name = decl_name (DECL_ORIGIN (fndecl));
  return name.substr (0, name.find ('.'));
}

std::string
function_name (tree fndecl)
{
  tree scope = DECL_CONTEXT (DECL_ORIGIN (fndecl));
  std::string name = bare_function_name (fndecl);
  std::string owner = scope && TYPE_P (scope) ? type_name (scope) : "";
  return owner.empty () ? name : owner + "::" + name;
}

std::string
holder_name (tree decl)
{
  if (!decl)
    return "";
  std::string name = decl_name (decl);
  if (name.empty ())
    return name;
  if (TREE_CODE (decl) == FIELD_DECL)
    return type_name (DECL_CONTEXT (decl)) + "." + name;
  return is_global_var (decl) ? name : "local " + name;
}

std::string
qualified_name (tree node)
{
  std::string name = TYPE_P (node) ? type_name (node) : decl_name (node);
  tree scope = TYPE_P (node) ? TYPE_CONTEXT (node) : DECL_CONTEXT (node);
  bool nested
      = scope && (TYPE_P (scope) || TREE_CODE (scope) == NAMESPACE_DECL);
  std::string outer = nested ? qualified_name (scope) : "";
  if (outer.empty () || outer == "::")
    return name;
  /* A namespace or a member with no name adds none.  */
  return name.empty () ? outer : outer + "::" + name;
}

std::string
symbol_name (tree decl)
{
  return targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl)));
}

void
name_anonymous_type (void *data, void *)
{
  /* On the first field, since the type's own attributes are shared.  */
  tree decl = static_cast<tree> (data);
  if (!decl || TREE_CODE (decl) != TYPE_DECL || !DECL_NAME (decl)
      || !lang_GNU_C ())
    return;
  tree field = first_field (TREE_TYPE (decl));
  if (field && own_name (TYPE_MAIN_VARIANT (TREE_TYPE (decl))).empty ()
      && !lookup_attribute (record_attribute, DECL_ATTRIBUTES (field)))
    DECL_ATTRIBUTES (field)
	= tree_cons (get_identifier (record_attribute),
		     build_tree_list (NULL_TREE, DECL_NAME (decl)),
		     DECL_ATTRIBUTES (field));
}

} // namespace ccfi
