/* Marks for loads and stores of function pointers, and for casts to them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

void
check_loosely (gassign *stmt)
{
  tree result = gimple_assign_lhs (stmt);
  builder code (stmt);
  code.call (routine::callable, { detach_result (stmt) }, result);
  code.insert_after (stmt);
}

void
check_load (gassign *stmt)
{
  tree slot = gimple_assign_rhs1 (stmt);
  slot_context context = context_of (slot);
  uint32_t access = callback_access (TREE_TYPE (slot), context);
  if (ccfi_class_of (access) == CCFI_CLASS_LOOSE || !addressable_p (slot))
    {
      check_loosely (stmt);
      return;
    }

  tree result = gimple_assign_lhs (stmt);
  builder code (stmt);
  tree address = code.address_of (slot);
  code.insert_before (stmt);
  code.call (routine::load_function,
	     { address, detach_result (stmt), access_argument (access),
	       name_argument (holder_name (context.holder)) },
	     result);
  code.insert_after (stmt);
}

void
sign_store (gassign *stmt)
{
  /* What has no address is loaded with the loose check.  */
  tree slot = gimple_assign_lhs (stmt);
  if (!addressable_p (slot))
    return;
  builder code (stmt);
  code.call (routine::store,
	     { code.address_of (slot), gimple_assign_rhs1 (stmt),
	       access_argument (
		   callback_access (TREE_TYPE (slot), context_of (slot))) });
  code.insert_before (stmt);
}

/* Whether STMT makes a function pointer of a value that was none.  */
bool
cast_to_function_p (gassign *stmt)
{
  tree source = gimple_assign_rhs1 (stmt);
  if (TREE_CODE (source) == VIEW_CONVERT_EXPR
      || TREE_CODE (source) == BIT_FIELD_REF)
    source = TREE_OPERAND (source, 0);
  else if (!gimple_assign_cast_p (stmt))
    return false;
  tree type = TREE_TYPE (source);
  return !function_pointer_type_p (type) && !vtable_entry_type_p (type);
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
  bool load = gimple_assign_load_p (stmt);
  if (!function_pointer_type_p (TREE_TYPE (load ? gimple_assign_rhs1 (stmt)
						: gimple_assign_lhs (stmt))))
    return false;
  if (checks_p (CCFI_PROTECT_FPTR))
    {
      if (load)
	check_load (stmt);
      else if (cast_to_function_p (stmt))
	check_loosely (stmt);
    }
  return true;
}

} // namespace ccfi
