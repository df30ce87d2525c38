/* If a slot is replaced between its load and its check, the old pointer's tag
   is gone, and the check yields the new pointer.  The program must then not
   have looked at the old one.

     before:  f = o->run;               after:  raw = o->run;
	      if (f)                            f = raw ? check (raw) : 0;
		check (f) ();                   if (f)
						  f ();

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/racing-loads.h"

#include "gimple-passes/mark/builder.h"
#include "gimple-passes/optimize/dead-marks.h"

/* clang-format off */
#include "cfgloop.h"
#include "cfgexpand.h"
#include "tree-ssa-loop-niter.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Whether only stores of scalars lie between LOAD and CHECK.  Those change no
   tag, so the check says the same at either place.  */
bool
same_tags_p (gimple *load, gimple *check)
{
  hash_set<tree> seen;
  seen.add (gimple_vuse (load));
  std::vector<tree> pending = { gimple_vuse (check) };
  while (!pending.empty ())
    {
      tree state = pending.back ();
      pending.pop_back ();
      if (seen.add (state))
	continue;
      gimple *store = SSA_NAME_DEF_STMT (state);
      if (auto *choice = dyn_cast<gphi *> (store))
	for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
	  pending.push_back (gimple_phi_arg_def (choice, i));
      else if (is_gimple_assign (store)
	       && (!AGGREGATE_TYPE_P (TREE_TYPE (gimple_assign_lhs (store)))
		   || gimple_clobber_p (store)))
	pending.push_back (gimple_vuse (store));
      else
	return false;
    }
  return true;
}

bool
precedes_p (gimple *first, gimple *second)
{
  if (gimple_bb (first) != gimple_bb (second))
    return dominated_by_p (CDI_DOMINATORS, gimple_bb (second),
			   gimple_bb (first));
  if (is_a<gphi *> (first))
    return true;
  gimple_stmt_iterator at = gsi_for_stmt (first);
  while (!gsi_end_p (at) && gsi_stmt (at) != second)
    gsi_next (&at);
  return !gsi_end_p (at);
}

/* Return the ADDRESS as CODE computes it again after LOAD, or null.  */
tree
address_after (builder &code, gimple *load, tree address, int depth = 6)
{
  if (TREE_CODE (address) != SSA_NAME)
    return address;
  gimple *definition = SSA_NAME_DEF_STMT (address);
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI (address))
    return NULL_TREE;
  if (SSA_NAME_IS_DEFAULT_DEF (address) || precedes_p (definition, load))
    return address;
  if (!depth || !is_gimple_assign (definition) || gimple_vuse (definition)
      || gimple_could_trap_p (definition))
    return NULL_TREE;

  tree expression = unshare_expr (gimple_assign_rhs_to_tree (definition));
  tree operand;
  ssa_op_iter operands;
  FOR_EACH_SSA_TREE_OPERAND (operand, definition, operands, SSA_OP_USE)
    {
      tree earlier = address_after (code, load, operand, depth - 1);
      if (!earlier)
	return NULL_TREE;
      expression = simplify_replace_tree (expression, operand, earlier,
					  nullptr, nullptr, false);
    }
  return code.value_of (expression);
}

/* Return the statements that use RAW, other than checks.  */
std::vector<gimple *>
observers_of (tree raw)
{
  std::vector<gimple *> observers;
  imm_use_iterator uses;
  gimple *user;
  FOR_EACH_IMM_USE_STMT (user, uses, raw)
    if (!is_gimple_debug (user) && routine_called_by (user) == routine::none)
      observers.push_back (user);
  return observers;
}

/* Let CHECK, which follows the load of RAW, run only if that is not null, as
   hooks mostly are.  Return the pointer in either case.  */
tree
skip_if_null (gcall *check, tree raw)
{
  basic_block head = gimple_bb (check);
  gimple_stmt_iterator at = gsi_for_stmt (check);
  gsi_prev (&at);
  tree null = build_zero_cst (TREE_TYPE (raw));
  gcond *test = gimple_build_cond (NE_EXPR, raw, null, NULL_TREE, NULL_TREE);
  gsi_insert_after (&at, test, GSI_SAME_STMT);

  edge checking = split_block (head, test);
  edge checked = split_block (checking->dest, check);
  edge skipping = make_edge (head, checked->dest, EDGE_FALSE_VALUE);
  checking->flags = EDGE_TRUE_VALUE;
  checking->probability = skipping->probability = profile_probability::even ();
  checking->dest->count = checking->count ();
  set_immediate_dominator (CDI_DOMINATORS, checked->dest, head);

  tree result = gimple_call_lhs (check);
  gphi *choice = create_phi_node (copy_ssa_name (result), checked->dest);
  add_phi_arg (choice, result, checked, UNKNOWN_LOCATION);
  add_phi_arg (choice, build_zero_cst (TREE_TYPE (result)), skipping,
	       UNKNOWN_LOCATION);
  return gimple_phi_result (choice);
}

/* Make OBSERVER use what CHECKED stands for, in place of RAW.  */
void
observe (gimple *observer, tree raw, tree checked)
{
  ssa_op_iter operands;
  use_operand_p use;
  FOR_EACH_PHI_OR_STMT_USE (use, observer, operands, SSA_OP_USE)
    if (USE_FROM_PTR (use) == raw)
      {
	builder code (observer);
	SET_USE (use, null_test_p (observer)
			  ? checked
			  : code.call_for (TREE_TYPE (raw), routine::reveal,
					   { checked }));
	if (auto *choice = dyn_cast<gphi *> (observer))
	  code.insert_on (
	      gimple_phi_arg_edge (choice, PHI_ARG_INDEX_FROM_USE (use)));
	else
	  code.insert_before (observer);
      }
  update_stmt (observer);
}

} // namespace

void
settle_loaded_value (gcall *check)
{
  tree raw = gimple_call_arg (check, 1);
  if (!gimple_call_lhs (check) || TREE_CODE (raw) != SSA_NAME
      || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (raw))
    return;
  gimple *load = SSA_NAME_DEF_STMT (raw);
  std::vector<gimple *> observers = observers_of (raw);
  if (observers.empty () || !gimple_assign_load_p (load)
      || !same_tags_p (load, check))
    return;

  calculate_dominance_info (CDI_DOMINATORS);
  builder code (check);
  tree slot = address_after (code, load, gimple_call_arg (check, 0));
  if (!slot)
    return;
  tree checked = code.call_for (
      TREE_TYPE (gimple_call_lhs (check)), routine::load_function,
      { slot, raw, gimple_call_arg (check, 2), gimple_call_arg (check, 3) });
  auto *early = as_a<gcall *> (SSA_NAME_DEF_STMT (checked));
  gimple_set_vuse (early, gimple_vuse (load));
  code.insert_after (load);
  if (gimple_bb (check) != gimple_bb (early) && !stmt_ends_bb_p (load)
      && std::any_of (observers.begin (), observers.end (), null_test_p))
    checked = skip_if_null (early, raw);

  replace_by_value (check, checked);
  for (gimple *observer : observers)
    observe (observer, raw, checked);
}

} // namespace ccfi
