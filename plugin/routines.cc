/* Declarations of libccfi's routines, made from the list in its ABI header.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/routines.h"

namespace ccfi
{
namespace
{

const size_t routine_count = static_cast<size_t> (routine::none);
const char prefix[] = "__ccfi_";

tree decls[routine_count];

/* The tree for each C type in the list.  Where a "fn spec" says 't', the type
   pointed to gives the size of the access.  */
template <typename T> tree tree_type ();

tree
pointer_to_bytes (size_t count)
{
  return build_pointer_type (build_array_type_nelts (char_type_node, count));
}

#define TREE_TYPE_OF(type, node)      \
  template <> tree tree_type<type> () \
  {                                   \
    return node;                      \
  }
TREE_TYPE_OF (void, void_type_node)
TREE_TYPE_OF (void *, ptr_type_node)
TREE_TYPE_OF (const char *, const_ptr_type_node)
TREE_TYPE_OF (int, integer_type_node)
TREE_TYPE_OF (uint32_t, unsigned_type_node)
TREE_TYPE_OF (size_t, size_type_node)
TREE_TYPE_OF (intptr_t, long_integer_type_node)
TREE_TYPE_OF (ccfi_code, pointer_to_bytes (1))
TREE_TYPE_OF (ccfi_slot, pointer_to_bytes (sizeof *ccfi_slot ()))
TREE_TYPE_OF (ccfi_method_slot, pointer_to_bytes (sizeof *ccfi_method_slot ()))

template <typename T> struct signature;

template <typename Result, typename... Parameters>
struct signature<Result (Parameters...)>
{
  static tree
  build ()
  {
    /* GIMPLE needs a cast to a function pointer from any other pointer, but
       none the other way or between two.  */
    tree result = std::is_same<Result, ccfi_code>::value
		      ? build_pointer_type (build_function_type (
			    void_type_node, void_list_node))
		      : tree_type<Result> ();
    return build_function_type_list (result, tree_type<Parameters> ()...,
				     NULL_TREE);
  }
};

/* Not one of GCC's flags for calls.  */
const int LIGHT = 1 << 30;
const char light_attribute[] = "ccfi light";

enum effect
{
  CONST = ECF_CONST | ECF_NOTHROW | ECF_LEAF,
  PURE = ECF_PURE | ECF_NOTHROW | ECF_LEAF,
  WRITES = ECF_NOTHROW | ECF_LEAF,
  CALLS = ECF_NOTHROW, /* Back into the program, perhaps.  */
  TWICE = ECF_NOTHROW | ECF_RETURNS_TWICE,
  LIGHT_CONST = CONST | LIGHT,
  LIGHT_PURE = PURE | LIGHT,
  LIGHT_WRITES = WRITES | LIGHT
};

const struct
{
  const char *name;
  effect flags;
  const char *spec;
  tree (*build_type) ();
} descriptions[] = {
#define DESCRIBE(name, effect, spec, result, parameters) \
  { #name, effect, spec, signature<result parameters>::build },
  CCFI_ROUTINES (DESCRIBE)
#undef DESCRIBE
};

tree
with_attribute (tree type, const char *name, tree arguments)
{
  return build_type_attribute_variant (
      type,
      tree_cons (get_identifier (name), arguments, TYPE_ATTRIBUTES (type)));
}

tree
declare (routine which)
{
  const auto &description = descriptions[static_cast<size_t> (which)];
  /* Also under -mabi=ms.  */
  tree type
      = with_attribute (description.build_type (), "sysv_abi", NULL_TREE);
  if (description.flags & LIGHT)
    type = with_attribute (type, light_attribute, NULL_TREE);
  if (*description.spec)
    type = with_attribute (
	type, "fn spec",
	build_tree_list (NULL_TREE, build_string (strlen (description.spec),
						  description.spec)));

  tree name
      = get_identifier ((std::string (prefix) + description.name).c_str ());
  tree decl = build_decl (BUILTINS_LOCATION, FUNCTION_DECL, name, type);
  SET_DECL_ASSEMBLER_NAME (decl, name);
  DECL_EXTERNAL (decl) = 1;
  TREE_PUBLIC (decl) = 1;
  DECL_ARTIFICIAL (decl) = 1;
  DECL_VISIBILITY (decl) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED (decl) = 1;
  /* A GOT entry is read-only even where the PLT's are bound lazily.  */
  DECL_ATTRIBUTES (decl)
      = tree_cons (get_identifier ("noplt"), NULL_TREE, NULL_TREE);
  set_call_expr_flags (decl, description.flags & ~LIGHT);
  /* "ccfi-transactions" sees to what a transaction would have to undo.  */
  if (description.flags & ECF_LEAF)
    set_call_expr_flags (decl, ECF_TM_PURE);
  return decl;
}

} // namespace

const ggc_root_tab routine_roots[]
    = { { static_cast<void *> (decls), routine_count, sizeof (tree),
	  &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node },
	LAST_GGC_ROOT_TAB };

tree
routine_decl (routine which)
{
  tree &decl = decls[static_cast<size_t> (which)];
  if (!decl)
    decl = declare (which);
  return decl;
}

void
for_each_routine_decl (void (*visit) (tree))
{
  for (tree decl : decls)
    if (decl)
      visit (decl);
}

routine
routine_declared_by (tree callee)
{
  /* By name, since lto1 reads declarations that another process made.  */
  if (!callee || !DECL_ARTIFICIAL (callee) || !DECL_NAME (callee))
    return routine::none;
  const char *name = IDENTIFIER_POINTER (DECL_NAME (callee));
  if (startswith (name, prefix))
    for (size_t i = 0; i < routine_count; i++)
      if (strcmp (name + strlen (prefix), descriptions[i].name) == 0)
	return static_cast<routine> (i);
  return routine::none;
}

bool
light_type_p (const_tree type)
{
  return lookup_attribute (light_attribute, TYPE_ATTRIBUTES (type));
}

routine
routine_called_by (const gimple *stmt)
{
  return is_gimple_call (stmt)
	     ? routine_declared_by (gimple_call_fndecl (stmt))
	     : routine::none;
}

} // namespace ccfi
