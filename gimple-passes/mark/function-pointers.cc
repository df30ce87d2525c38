/* Marks for loads and stores of function pointers.  One that comes from a
   loose slot or a cast gets none: "ccfi-settle" checks it where it is used.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

void
check_load (gassign *stmt)
{
  tree slot = gimple_assign_rhs1 (stmt);
  slot_context context = context_of (slot);
  uint32_t access = callback_access (TREE_TYPE (slot), context);
  if (ccfi_class_of (access) == CCFI_CLASS_LOOSE || !addressable_p (slot))
    return;

  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    /* Without optimisation the result may be a variable on the stack.  */
    code.assign (
	result,
	code.call_for (TREE_TYPE (slot), routine::load_function,
		       { address, raw, access_argument (access),
			 name_argument (holder_name (context.holder)) }));
  };
  add_load_check (stmt, slot, check);
}

void
sign_store (gassign *stmt)
{
  /* What has no address is loaded as a loose slot is.  */
  tree slot = gimple_assign_lhs (stmt);
  if (!addressable_p (slot))
    return;
  builder code (stmt);
  code.call (routine::store,
	     { code.address_of (slot), gimple_assign_rhs1 (stmt),
	       access_argument (
		   callback_access (TREE_TYPE (slot), context_of (slot))) });
  code.insert_at_store (stmt);
}

} // namespace

bool
mark_function_pointer (gassign *stmt)
{
  if (gimple_store_p (stmt))
    {
      if (!function_pointer_type_p (TREE_TYPE (gimple_assign_lhs (stmt))))
	return false;
      sign_store (stmt);
      return true;
    }

  /* The memory's type counts: a cast to void * leaves no trace in GIMPLE.  */
  if (!gimple_assign_load_p (stmt)
      || !function_pointer_type_p (TREE_TYPE (gimple_assign_rhs1 (stmt))))
    return false;
  if (checks_tags_p (CCFI_PROTECT_FPTR))
    check_load (stmt);
  return true;
}

} // namespace ccfi
