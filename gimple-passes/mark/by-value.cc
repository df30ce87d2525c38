/* Marks for objects that are passed and returned by value.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/aggregates.h"

namespace ccfi
{
namespace
{

/* Whether OPERAND is memory that a call copies bit by bit.  C++ classes with
   a copy constructor of their own go by address, and keep their tags.  */
bool
travels_by_value_p (tree operand)
{
  return operand
	 && (AGGREGATE_TYPE_P (TREE_TYPE (operand))
	     || !is_gimple_val (operand))
	 && TREE_CODE (operand) != WITH_SIZE_EXPR
	 && !TREE_ADDRESSABLE (TREE_TYPE (operand));
}

/* Whether only assignments lie between STMT and the function's return.  */
bool
on_way_out_p (gimple *stmt)
{
  const int most_blocks = 8;
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  gsi_next (&at);
  for (int blocks = 0; blocks < most_blocks; blocks++)
    {
      for (; !gsi_end_p (at); gsi_next (&at))
	{
	  gimple *later = gsi_stmt (at);
	  if (is_a<greturn *> (later))
	    return true;
	  if (is_gimple_call (later) || is_a<gasm *> (later)
	      || is_ctrl_stmt (later))
	    return false;
	}
      edge onward = find_fallthru_edge (gsi_bb (at)->succs);
      if (!onward)
	return false;
      at = gsi_start_bb (onward->dest);
    }
  return false;
}

/* Return a copy of OBJECT that is fit to leave the function.  */
tree
exported_copy (builder &code, tree object)
{
  tree copy = create_tmp_var (TREE_TYPE (object), "ccfi");
  code.assign (copy, object);
  export_object (code, copy, object);
  return copy;
}

bool
needs_export_p (tree operand)
{
  return travels_by_value_p (operand)
	 && !layout_of_object (operand).typed.empty ();
}

/* Return the variable that OPERAND, which may be null, is a part of.  */
tree
variable_of (tree operand)
{
  return operand && TREE_CODE (operand) != WITH_SIZE_EXPR
	     ? get_base_address (operand)
	     : NULL_TREE;
}

/* Whether VARIABLE is a local or a parameter whose address nothing takes.  */
bool
private_variable_p (tree variable)
{
  return (VAR_P (variable) || TREE_CODE (variable) == PARM_DECL)
	 && auto_var_in_fn_p (variable, current_function_decl)
	 && !TREE_ADDRESSABLE (variable) && !TREE_THIS_VOLATILE (variable)
	 && addressable_p (variable);
}

/* OBJECT was exported in place for STMT.  Undo that on each way on.  */
void
restore_after (gcall *stmt, tree object)
{
  builder code (stmt);
  if (stmt_can_throw_internal (cfun, stmt))
    for (edge path : gimple_bb (stmt)->succs)
      if (path->flags & EDGE_EH)
	{
	  restore_object (code, object);
	  code.insert_on (path);
	  break;
	}
  /* A result that takes its place brings verdicts of its own.  */
  if (variable_of (gimple_call_lhs (stmt)) != variable_of (object))
    {
      restore_object (code, object);
      code.insert_after (stmt);
    }
}

/* Let the next call's copy have the room of COPY, which STMT is given.  */
void
release_after (gcall *stmt, tree copy)
{
  builder code (stmt);
  code.assign (copy, build_clobber (TREE_TYPE (copy)));
  code.insert_after (stmt);
}

/* OBJECT has come by value.  If its size is variable, the caller has checked
   nothing, and GCC has made a copy that no mark could follow.  */
void
receive_unchecked (builder &code, tree object, location_t location)
{
  tree type = TREE_TYPE (object);
  if (!RECORD_OR_UNION_TYPE_P (type) || int_size_in_bytes (type) >= 0)
    return;
  if (declares_data_p (type))
    error_at (location,
	      "ccfi cannot pass protected data by value in a structure of "
	      "variable size; pass a pointer to it");
  else if (declares_callbacks_p (type))
    code.loosen (code.address_of (object), layout_of_fixed_fields (type));
}

} // namespace

by_value_traffic::by_value_traffic (const std::vector<gimple *> &statements)
{
  tree returned = NULL_TREE;
  for (gimple *stmt : statements)
    if (auto *exit = dyn_cast<greturn *> (stmt))
      returned = returned ? returned : gimple_return_retval (exit);
    else if (auto *call = dyn_cast<gcall *> (stmt))
      {
	m_thunk |= gimple_call_from_thunk_p (call);
	for (unsigned i = 0; i < gimple_call_num_args (call); i++)
	  if (tree variable = variable_of (gimple_call_arg (call, i));
	      variable && private_variable_p (variable))
	    m_private.insert (variable);
      }

  if (!travels_by_value_p (returned) || !DECL_P (returned)
      || TREE_CODE (returned) == PARM_DECL || is_global_var (returned)
      || TREE_ADDRESSABLE (returned) || layout_of_object (returned).empty_p ())
    return;
  for (gimple *stmt : statements)
    if ((!is_a<greturn *> (stmt)
	 && walk_stmt_load_store_ops (stmt, returned, names_variable_p,
				      nullptr))
	|| (walk_stmt_load_store_ops (stmt, returned, nullptr,
				      names_variable_p)
	    && !on_way_out_p (stmt)))
      return;
  m_outgoing = returned;
}

bool
by_value_traffic::outgoing_p (tree reference) const
{
  return m_outgoing && get_base_address (reference) == m_outgoing;
}

/* Whether STMT's argument INDEX had better be exported in place.  Nothing may
   look at it until it is restored.  */
bool
by_value_traffic::lendable_p (gcall *stmt, unsigned index) const
{
  /* A small one is quicker to copy, and hardly shows in the frame.  */
  const HOST_WIDE_INT most_copied_bytes = 256;
  const size_t most_slots = 64;
  tree object = gimple_call_arg (stmt, index);
  tree variable = variable_of (object);
  tree result = gimple_call_lhs (stmt);
  if (int_size_in_bytes (TREE_TYPE (object)) <= most_copied_bytes
      || !m_private.count (variable)
      || gimple_call_flags (stmt) & ECF_RETURNS_TWICE
      || stmt_can_make_abnormal_goto (stmt)
      || slot_count (layout_of_object (object).typed) > most_slots
      || (variable_of (result) == variable
	  && !operand_equal_p (result, object)))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (i != index && variable_of (gimple_call_arg (stmt, i)) == variable)
      return false;
  return true;
}

bool
by_value_traffic::exports_callback_p (gimple *stmt) const
{
  tree to = is_gimple_assign (stmt) ? gimple_assign_lhs (stmt) : NULL_TREE;
  return to && outgoing_p (to) && function_pointer_type_p (TREE_TYPE (to))
	 && context_of (to).holder && !context_of (to).loose;
}

bool
by_value_traffic::mark_outgoing_store (gassign *stmt) const
{
  tree to = gimple_assign_lhs (stmt);
  if (!outgoing_p (to))
    return false;
  if (gimple_assign_load_p (stmt))
    {
      builder code (stmt);
      export_object (code, to, gimple_assign_rhs1 (stmt));
      code.insert_after (stmt);
    }
  return true;
}

void
by_value_traffic::mark_parameters () const
{
  if (m_thunk
      || lookup_attribute ("naked", DECL_ATTRIBUTES (current_function_decl)))
    return;
  builder code (DECL_SOURCE_LOCATION (current_function_decl));
  for (tree parameter = DECL_ARGUMENTS (current_function_decl); parameter;
       parameter = DECL_CHAIN (parameter))
    if (!is_gimple_reg (parameter) && !TREE_ADDRESSABLE (TREE_TYPE (parameter))
	&& !layout_of_object (parameter).empty_p ())
      {
	TREE_READONLY (parameter) = 0;
	import_object (code, parameter);
      }
    else
      receive_unchecked (code, parameter, DECL_SOURCE_LOCATION (parameter));
  code.insert_on (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
}

void
by_value_traffic::mark_call (gcall *stmt) const
{
  if (m_thunk
      || (gimple_call_internal_p (stmt)
	  && gimple_call_internal_fn (stmt) != IFN_VA_ARG))
    return;

  builder code (stmt);
  std::vector<tree> lent, copies;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    {
      tree object = gimple_call_arg (stmt, i);
      if (!needs_export_p (object))
	continue;
      if (lendable_p (stmt, i))
	{
	  TREE_READONLY (variable_of (object)) = 0;
	  export_object (code, object, object);
	  lent.push_back (object);
	  continue;
	}
      copies.push_back (exported_copy (code, object));
      gimple_call_set_arg (stmt, i, copies.back ());
      update_stmt (stmt);
    }
  code.insert_before (stmt);
  for (tree object : lent)
    restore_after (stmt, object);
  for (tree copy : copies)
    release_after (stmt, copy);

  tree result = gimple_call_lhs (stmt);
  if (travels_by_value_p (result) && !outgoing_p (result))
    import_object (code, result);
  if (gimple_call_internal_p (stmt) && travels_by_value_p (result))
    receive_unchecked (code, result, gimple_location (stmt));
  code.insert_after (stmt);
}

void
by_value_traffic::mark_return (greturn *stmt) const
{
  tree result = gimple_return_retval (stmt);
  if (m_thunk || !needs_export_p (result) || outgoing_p (result))
    return;
  builder code (stmt);
  if (VAR_P (result) && is_global_var (result))
    {
      gimple_return_set_retval (stmt, exported_copy (code, result));
      update_stmt (stmt);
    }
  else
    export_object (code, result, result);
  code.insert_before (stmt);
}

} // namespace ccfi
