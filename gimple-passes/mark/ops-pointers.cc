/* Marks for pointers to tables of functions.  A table is read at once, so its
   pointer's check stops the program, as a vtable pointer's does.

     before:  t = f->ops;    after:  raw = f->ops;
				     t = __ccfi_load_ops (&f->ops, raw, ...);

   But programs copy fields that they have never set.  So a pointer that is
   only copied travels as a stub, as a refused callback does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"
#include "gimple-passes/mark/ops-types.h"

namespace ccfi
{
namespace
{

/* Return the access for SLOT if its loads are checked, or 0.  */
uint32_t
checked_access (tree slot)
{
  if (!table_pointer_p (TREE_TYPE (slot)) || !addressable_p (slot)
      || !checks_tags_p (CCFI_PROTECT_FPTR))
    return 0;
  uint32_t access = ops_access (TREE_TYPE (slot), context_of (slot));
  return ccfi_class_of (access) == CCFI_CLASS_LOOSE ? 0 : access;
}

/* Whether all uses of VALUE are stores to other such slots, which are marked
   after the block FROM.  */
bool
only_copied_p (tree value, basic_block from)
{
  if (TREE_CODE (value) != SSA_NAME)
    return false;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    {
      gimple *user = USE_STMT (use);
      if (is_gimple_debug (user))
	continue;
      if (!gimple_assign_single_p (user) || gimple_assign_rhs1 (user) != value
	  || gimple_bb (user)->index < from->index)
	return false;
      tree to = gimple_assign_lhs (user);
      if (gimple_store_p (user) ? !checked_access (to) || context_of (to).data
				: !only_copied_p (to, from))
	return false;
    }
  return true;
}

void
check_load (gassign *stmt, uint32_t access)
{
  tree slot = gimple_assign_rhs1 (stmt);
  tree name = name_argument (holder_name (context_of (slot).holder));
  if (only_copied_p (gimple_assign_lhs (stmt), gimple_bb (stmt)))
    access |= CCFI_ACCESS_LEAVING;
  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    code.assign (result, code.call_for (TREE_TYPE (slot), routine::load_ops,
					{ address, raw,
					  access_argument (access), name }));
  };
  add_load_check (stmt, slot, check);
}

bool
may_be_stub_p (tree value)
{
  value = origin_of (value);
  return TREE_CODE (value) == SSA_NAME
	 && routine_called_by (SSA_NAME_DEF_STMT (value)) == routine::load_ops
	 && leaving_p (SSA_NAME_DEF_STMT (value));
}

/* A table's address is signed wherever it goes: another view of the structure
   may have a type for what this one keeps as a void *.  */
void
sign_store (gassign *stmt)
{
  tree slot = gimple_assign_lhs (stmt);
  tree value = gimple_assign_rhs1 (stmt);
  if (!POINTER_TYPE_P (TREE_TYPE (slot)) || !addressable_p (slot)
      || !(ops_pointer_p (TREE_TYPE (slot))
	   || table_pointer_p (TREE_TYPE (origin_of (value))))
      || function_pointer_type_p (TREE_TYPE (slot)))
    return;
  /* However the slot is reached here, another thread may load it by name, and
     so needs the old tag until the new value is there.  */
  uint32_t access = ccfi_access (
      CCFI_DOMAIN_OPS,
      TREE_THIS_VOLATILE (slot) ? CCFI_CLASS_LOOSE : CCFI_CLASS_PRIVATE, 0);
  builder code (stmt);
  code.call (routine::store,
	     { code.address_of (slot), value,
	       access_argument (access | CCFI_ACCESS_VERIFIED) });
  if (may_be_stub_p (value))
    {
      gimple_assign_set_rhs1 (stmt, code.reveal (value));
      update_stmt (stmt);
    }
  code.insert_at_store (stmt);
}

} // namespace

bool
leaving_p (const gimple *mark)
{
  tree access = gimple_call_arg (mark, 2);
  return !tree_fits_uhwi_p (access)
	 || tree_to_uhwi (access) & CCFI_ACCESS_LEAVING;
}

void
mark_ops_pointer (gassign *stmt)
{
  if (gimple_store_p (stmt))
    sign_store (stmt);
  else if (gimple_assign_load_p (stmt))
    if (uint32_t access = checked_access (gimple_assign_rhs1 (stmt)))
      check_load (stmt, access);
}

} // namespace ccfi
