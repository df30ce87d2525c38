/* The attributes that ccfi.h(3) describes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/attributes.h"

#include "plugin/options.h"

#include "plugin.h"

namespace ccfi
{
namespace
{

tree
refuse (tree name, const char *fits, bool *no_add_attrs)
{
  error ("%qE applies only to %s", name, fits);
  *no_add_attrs = true;
  return NULL_TREE;
}

tree
handle_on_function (tree *node, tree name, tree, int, bool *no_add_attrs)
{
  return TREE_CODE (*node) == FUNCTION_DECL
	     ? NULL_TREE
	     : refuse (name, "functions", no_add_attrs);
}

tree
handle_guarded (tree *node, tree name, tree, int, bool *no_add_attrs)
{
  if (TREE_CODE (*node) != FUNCTION_DECL)
    return refuse (name, "functions", no_add_attrs);
  /* With no key it can neither throw nor call back, so the code that follows
     a call is the one way on.  */
  if (pinned_p ())
    set_call_expr_flags (*node, ECF_NOTHROW | ECF_LEAF);
  return NULL_TREE;
}

tree
handle_loose (tree *node, tree name, tree, int, bool *no_add_attrs)
{
  if (TREE_CODE (*node) == FUNCTION_DECL)
    return refuse (name, "types, fields and variables", no_add_attrs);
  /* A typedef's name may be gone by the time that we look.  */
  if (TREE_CODE (*node) == TYPE_DECL
      && !RECORD_OR_UNION_TYPE_P (TREE_TYPE (*node)))
    {
      tree type = TREE_TYPE (*node);
      TREE_TYPE (*node) = build_type_attribute_variant (
	  type, tree_cons (name, NULL_TREE, TYPE_ATTRIBUTES (type)));
    }
  return NULL_TREE;
}

tree
handle_protected (tree *node, tree name, tree, int flags, bool *no_add_attrs)
{
  const char fits[]
      = "variables, fields and the definitions of structures, and to none "
	"that is atomic or a pointer to a function";
  if (RECORD_OR_UNION_TYPE_P (*node) && flags & ATTR_FLAG_TYPE_IN_PLACE)
    return NULL_TREE;
  /* After a star, it is meant for what is being declared.  */
  if (TYPE_P (*node) && flags & (ATTR_FLAG_DECL_NEXT | ATTR_FLAG_ARRAY_NEXT))
    {
      *no_add_attrs = true;
      return tree_cons (name, NULL_TREE, NULL_TREE);
    }
  tree decl = *node;
  if (!VAR_P (decl) && TREE_CODE (decl) != FIELD_DECL)
    return refuse (name, fits, no_add_attrs);

  tree type = strip_array_types (TREE_TYPE (decl));
  if (TYPE_ATOMIC (type)
      || (POINTER_TYPE_P (type) && FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))))
    return refuse (name, fits, no_add_attrs);

  /* In a register it could be spilled with no tag.  */
  if (VAR_P (decl))
    TREE_ADDRESSABLE (decl) = 1;
  return NULL_TREE;
}

tree
handle_secret (tree *node, tree name, tree, int flags, bool *no_add_attrs)
{
  if (TYPE_P (*node) && flags & (ATTR_FLAG_DECL_NEXT | ATTR_FLAG_ARRAY_NEXT))
    {
      *no_add_attrs = true;
      return tree_cons (name, NULL_TREE, NULL_TREE);
    }
  return VAR_P (*node) ? NULL_TREE : refuse (name, "variables", no_add_attrs);
}

const attribute_spec specifications[] = {
  { "ccfi_gate", 0, 0, true, false, false, false, handle_on_function,
    nullptr },
  { "ccfi_secret", 0, 0, false, false, false, false, handle_secret, nullptr },
  { "no_ccfi", 0, 0, true, false, false, false, handle_on_function, nullptr },
  { "ccfi_guarded", 0, 0, true, false, false, false, handle_guarded, nullptr },
  { "ccfi_loose", 0, 0, false, false, false, false, handle_loose, nullptr },
  { "ccfi_protected", 0, 0, false, false, false, false, handle_protected,
    nullptr }
};

} // namespace

void
register_attributes (void *, void *)
{
  for (const attribute_spec &specification : specifications)
    register_attribute (&specification);
}

bool
no_ccfi_p (tree fndecl)
{
  return lookup_attribute ("no_ccfi", DECL_ATTRIBUTES (fndecl));
}

bool
guarded_p (tree callee)
{
  return callee && TREE_CODE (callee) == FUNCTION_DECL
	 && lookup_attribute ("ccfi_guarded", DECL_ATTRIBUTES (callee));
}

bool
marked_loose_p (tree node)
{
  if (DECL_P (node))
    return lookup_attribute ("ccfi_loose", DECL_ATTRIBUTES (node));
  tree name = TYPE_NAME (node);
  return lookup_attribute ("ccfi_loose", TYPE_ATTRIBUTES (node))
	 || (name && DECL_P (name) && marked_loose_p (name));
}

bool
marked_protected_p (tree node)
{
  return lookup_attribute ("ccfi_protected",
			   DECL_P (node)
			       ? DECL_ATTRIBUTES (node)
			       : TYPE_ATTRIBUTES (TYPE_MAIN_VARIANT (node)));
}

} // namespace ccfi
