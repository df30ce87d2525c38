/* Whether a checked pointer has stayed in registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/freshness.h"

namespace ccfi
{
namespace
{

const int most_blocks = 8;

bool fresh_before_p (tree value, gimple_stmt_iterator before, int budget);

bool
fresh_after_p (tree value, basic_block bb, int budget)
{
  if (bb == ENTRY_BLOCK_PTR_FOR_FN (cfun))
    return false;
  gimple_stmt_iterator end = gsi_last_bb (bb);
  if (!gsi_end_p (end))
    gsi_next (&end);
  return fresh_before_p (value, end, budget);
}

/* Whether the statement at AT, which defines a value, makes a trusted one.  */
bool
fresh_definition_p (gimple_stmt_iterator at, int budget)
{
  if (check_p (routine_called_by (gsi_stmt (at))))
    return true;
  tree *source = trusted_operand (gsi_stmt (at));
  return source && fresh_before_p (*source, at, budget);
}

/* Without optimisation, the user's variables live on the stack.  */
bool
stacked_p (tree name)
{
  return !optimize && SSA_NAME_VAR (name)
	 && !DECL_IGNORED_P (SSA_NAME_VAR (name));
}

/* Look through BUDGET blocks at most.  */
bool
fresh_before_p (tree value, gimple_stmt_iterator before, int budget)
{
  if (TREE_CODE (value) != SSA_NAME)
    return is_gimple_min_invariant (value);
  if (stacked_p (value))
    return false;

  gimple *definition = SSA_NAME_DEF_STMT (value);
  basic_block bb = gsi_bb (before);
  gimple_stmt_iterator at = before;
  if (gsi_end_p (at))
    at = gsi_last_bb (bb);
  else
    gsi_prev (&at);
  for (; !gsi_end_p (at); gsi_prev (&at))
    if (gsi_stmt (at) == definition)
      return fresh_definition_p (at, budget);
    else if (may_spill_p (gsi_stmt (at)))
      return false;

  int branches = static_cast<int> (EDGE_COUNT (bb->preds));
  if (branches == 0 || branches > budget)
    return false;
  for (edge path : bb->preds)
    {
      tree incoming = is_a<gphi *> (definition) && gimple_bb (definition) == bb
			  ? PHI_ARG_DEF_FROM_EDGE (definition, path)
			  : value;
      if (!fresh_after_p (incoming, path->src, (budget - 1) / branches))
	return false;
    }
  return true;
}

} // namespace

bool
may_spill_p (const gimple *stmt)
{
  return is_a<const gasm *> (stmt)
	 || (is_gimple_call (stmt)
	     && !saves_no_register_p (routine_called_by (stmt)));
}

bool
fresh_p (tree value, gimple *stmt)
{
  return fresh_before_p (value, gsi_for_stmt (stmt), most_blocks);
}

bool
fresh_on_p (tree value, edge path)
{
  return fresh_after_p (value, path->src, most_blocks);
}

bool
born_fresh_p (tree value)
{
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (SSA_NAME_IS_DEFAULT_DEF (value) || stacked_p (value))
    return false;
  return is_a<gphi *> (definition)
	     ? fresh_before_p (value, gsi_start_bb (gimple_bb (definition)),
			       most_blocks)
	     : fresh_definition_p (gsi_for_stmt (definition), most_blocks);
}

tree *
trusted_operand (gimple *stmt)
{
  if (!is_gimple_assign (stmt))
    return nullptr;

  /* An entry at a fixed place in a checked vtable is as good as that.  */
  tree *source = gimple_assign_rhs1_ptr (stmt);
  if (gimple_assign_load_p (stmt))
    return TREE_CODE (*source) == MEM_REF
		   && vtable_entry_type_p (TREE_TYPE (*source))
	       ? &TREE_OPERAND (*source, 0)
	       : nullptr;
  tree_code code = gimple_assign_rhs_code (stmt);
  bool offset_in_vtable
      = code == POINTER_PLUS_EXPR
	&& TREE_CODE (gimple_assign_rhs2 (stmt)) == INTEGER_CST
	&& !function_pointer_type_p (TREE_TYPE (*source));
  return offset_in_vtable || code == SSA_NAME || code == ADDR_EXPR
		 || CONVERT_EXPR_CODE_P (code)
	     ? source
	     : nullptr;
}

} // namespace ccfi
