/* Marks for loads and stores of scalars with the attribute ccfi_protected.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

/* Return the access for REFERENCE if it is such a scalar, or 0.  */
uint32_t
access_for (tree reference)
{
  bool named = DECL_P (reference) || TREE_CODE (reference) == COMPONENT_REF
	       || TREE_CODE (reference) == ARRAY_REF;
  return named && addressable_p (reference)
	     ? data_access (TREE_TYPE (reference), context_of (reference))
	     : 0;
}

/* Return the unsigned integer type that has TYPE's size.  */
tree
bits_type (tree type)
{
  return build_nonstandard_integer_type (tree_to_uhwi (TYPE_SIZE (type)),
					 true);
}

/* Convert VALUE to TYPE, one of which is bits_type of the other.  */
tree
reinterpret (tree value, tree type)
{
  bool floating = FLOAT_TYPE_P (type) || FLOAT_TYPE_P (TREE_TYPE (value));
  return fold_build1 (floating ? VIEW_CONVERT_EXPR : NOP_EXPR, type, value);
}

tree
widen (builder &code, tree value)
{
  return code.value_of (fold_convert (
      size_type_node, reinterpret (value, bits_type (TREE_TYPE (value)))));
}

void
check_load (gassign *stmt, uint32_t access)
{
  tree slot = gimple_assign_rhs1 (stmt);
  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    tree type = TREE_TYPE (result);
    tree checked = code.call_for (
	size_type_node, routine::load_data,
	{ address, widen (code, raw), access_argument (access),
	  name_argument (holder_name (context_of (slot).holder)),
	  size_argument (int_size_in_bytes (type)) });
    code.assign (result, code.value_of (reinterpret (
			     fold_convert (bits_type (type), checked), type)));
  };
  add_load_check (stmt, slot, check);
}

void
sign_store (gassign *stmt, uint32_t access)
{
  tree slot = gimple_assign_lhs (stmt);
  builder code (stmt);
  code.call (routine::store_data,
	     { code.address_of (slot), widen (code, gimple_assign_rhs1 (stmt)),
	       access_argument (access),
	       size_argument (int_size_in_bytes (TREE_TYPE (slot))) });
  code.insert_before (stmt);
}

} // namespace

bool
mark_protected_data (gassign *stmt)
{
  bool store = gimple_store_p (stmt);
  if (!store && !gimple_assign_load_p (stmt))
    return false;
  tree slot = store ? gimple_assign_lhs (stmt) : gimple_assign_rhs1 (stmt);

  /* A zero with an old tag would be taken for corruption.  */
  if (store && TREE_CODE (gimple_assign_rhs1 (stmt)) == CONSTRUCTOR
      && addressable_p (slot))
    {
      builder code (stmt);
      code.forget_data (slot, TREE_TYPE (slot));
      code.insert_before (stmt);
    }

  uint32_t access = access_for (slot);
  if (access && store)
    sign_store (stmt, access);
  else if (access && protections_of (current_function_decl) & PROTECT_POINTERS)
    check_load (stmt, access);
  return access;
}

} // namespace ccfi
