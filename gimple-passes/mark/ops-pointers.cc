/* Marks for pointers to tables of functions.  A table is read at once, so its
   pointer's check stops the program, as a vtable pointer's does.

     before:  t = file->methods;    after:  raw = file->methods;
					    t = __ccfi_load_ops
   (&file->methods, raw, ...);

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

/* Return the store to another such slot that is all the use of LOAD, or null.
   Programs copy fields that they have never set.  A local is left out, since
   it may be a result, which has no tags.  */
gassign *
copying_store (gassign *load)
{
  tree value = gimple_assign_lhs (load);
  use_operand_p use;
  gimple *user;
  if (TREE_CODE (value) != SSA_NAME || !single_imm_use (value, &use, &user)
      || !is_gimple_assign (user) || !gimple_store_p (user)
      || gimple_assign_rhs1 (user) != value
      || gimple_bb (user) != gimple_bb (load)
      || gimple_vuse (user) != gimple_vuse (load))
    return nullptr;
  tree slot = gimple_assign_lhs (user);
  return checked_access (slot)
		 && !auto_var_in_fn_p (get_base_address (slot),
				       current_function_decl)
	     ? as_a<gassign *> (user)
	     : nullptr;
}

void
check_load (gassign *stmt, uint32_t access)
{
  tree slot = gimple_assign_rhs1 (stmt);
  tree name = name_argument (holder_name (context_of (slot).holder));
  if (gassign *store = copying_store (stmt))
    {
      builder code (store);
      code.call (routine::move,
		 { code.address_of (gimple_assign_lhs (store)),
		   code.address_of (slot), gimple_assign_lhs (stmt),
		   access_argument (access), name });
      code.insert_at_store (store);
      return;
    }
  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    code.assign (result, code.call_for (TREE_TYPE (slot), routine::load_ops,
					{ address, raw,
					  access_argument (access), name }));
  };
  add_load_check (stmt, slot, check);
}

bool
moved_p (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return false;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    if (routine_called_by (USE_STMT (use)) == routine::move
	&& gimple_call_arg (USE_STMT (use), 2) == value)
      return true;
  return false;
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
      || function_pointer_type_p (TREE_TYPE (slot)) || moved_p (value))
    return;
  builder code (stmt);
  code.call (
      routine::store,
      { code.address_of (slot), value,
	access_argument (ops_access (TREE_TYPE (slot), context_of (slot))) });
  code.insert_at_store (stmt);
}

} // namespace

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
