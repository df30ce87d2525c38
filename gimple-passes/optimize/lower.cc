/* "ccfi-lower" settles what depends on the final order of statements.

     before:  f = __ccfi_load_function (...);
	      log ();
	      f ();

     after:   f = __ccfi_load_function (...);
	      log ();
	      g = __ccfi_callable (f);
	      g ();

   A pointer that has lived across a call, or came as an argument, may have
   been on the stack; it gets the loose check where it is called or stored.
   One that comes straight from its check is spared, unless "ccfi-spills" finds
   that it was spilled after all.  So is a second check of the same slot and
   value.  The pass also notes the functions whose address is still taken.

   It runs just before "optimized", when nothing moves any more.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"
#include "gimple-passes/optimize/dead-marks.h"
#include "plugin/lto.h"
#include "plugin/notes.h"
#include "plugin/passes.h"
#include "plugin/spills.h"

namespace ccfi
{
namespace
{

bool fresh_p (tree value, gimple_stmt_iterator before, int budget = 8);

bool
may_spill_p (const gimple *stmt)
{
  return is_gimple_call (stmt) || is_a<const gasm *> (stmt);
}

/* The same at the start of PATH.  */
bool
fresh_on_p (tree value, edge path, int budget = 8)
{
  if (path->src == ENTRY_BLOCK_PTR_FOR_FN (cfun))
    return false;
  gimple_stmt_iterator end = gsi_last_bb (path->src);
  if (!gsi_end_p (end))
    gsi_next (&end);
  return fresh_p (value, end, budget);
}

/* Whether the statement at AT, which defines a value, makes a trusted one.  */
bool
fresh_definition_p (gimple_stmt_iterator at, int budget)
{
  gimple *stmt = gsi_stmt (at);
  routine which = routine_called_by (stmt);
  if (which == routine::load_function || which == routine::load_method
      || which == routine::load_vptr || which == routine::callable)
    return true;
  if (!is_gimple_assign (stmt))
    return false;

  /* An entry at a fixed place in a checked vtable is as good as that.  */
  tree source = gimple_assign_rhs1 (stmt);
  if (gimple_assign_load_p (stmt))
    return TREE_CODE (source) == MEM_REF
	   && vtable_entry_type_p (TREE_TYPE (source))
	   && fresh_p (TREE_OPERAND (source, 0), at, budget);
  tree_code code = gimple_assign_rhs_code (stmt);
  bool offset_in_vtable
      = code == POINTER_PLUS_EXPR
	&& TREE_CODE (gimple_assign_rhs2 (stmt)) == INTEGER_CST
	&& !function_pointer_type_p (TREE_TYPE (source));
  return (offset_in_vtable || code == SSA_NAME || code == ADDR_EXPR
	  || CONVERT_EXPR_CODE_P (code))
	 && fresh_p (source, at, budget);
}

/* Whether, on every path to BEFORE, VALUE is a constant or has been checked
   since the last call.  Look through BUDGET blocks at most.  */
bool
fresh_p (tree value, gimple_stmt_iterator before, int budget)
{
  if (TREE_CODE (value) != SSA_NAME)
    return is_gimple_min_invariant (value);
  /* Without optimisation, the user's variables live on the stack.  */
  tree variable = SSA_NAME_VAR (value);
  if (!optimize && variable && !DECL_IGNORED_P (variable))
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
      if (!fresh_on_p (incoming, path, (budget - 1) / branches))
	return false;
    }
  return true;
}

/* Whether VALUE is what some redirection returned.  A stand-in is not callable
   to the runtime, and the redirection has made the check itself.  */
bool
redirected_p (tree value, int depth = 2)
{
  value = origin_of (value);
  if (TREE_CODE (value) != SSA_NAME)
    return false;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (auto *choice = dyn_cast<gphi *> (definition))
    for (unsigned i = 0; depth && i < gimple_phi_num_args (choice); i++)
      if (redirected_p (gimple_phi_arg_def (choice, i), depth - 1))
	return true;
  routine which = routine_called_by (definition);
  return which == routine::redirect || which == routine::redirect_callable;
}

/* Return VALUE after the loose check, which CODE makes.  It stands in for an
   earlier one, so that may be left with no use.  */
tree
checked_again (builder &code, tree value, tree type)
{
  tree origin = origin_of (value);
  gimple *earlier
      = TREE_CODE (origin) == SSA_NAME ? SSA_NAME_DEF_STMT (origin) : nullptr;
  if (optimize && earlier && origin == value && has_single_use (value)
      && routine_called_by (earlier) == routine::callable)
    replace_by_value (earlier, gimple_call_arg (earlier, 0));
  return code.call_for (type, routine::callable, { value });
}

/* If TARGET is chosen just before STMT, check only the choices that need it,
   and return true.  A call through a method pointer has one of each.  */
bool
guard_choices (tree target, gcall *stmt)
{
  auto *choice = TREE_CODE (target) == SSA_NAME
		     ? dyn_cast<gphi *> (SSA_NAME_DEF_STMT (target))
		     : nullptr;
  if (!choice || gimple_bb (choice) != gimple_bb (stmt)
      || !has_single_use (target) || gimple_phi_num_args (choice) != 2
      || bb_has_abnormal_pred (gimple_bb (stmt)))
    return false;
  for (gimple_stmt_iterator at = gsi_start_bb (gimple_bb (stmt));
       gsi_stmt (at) != stmt; gsi_next (&at))
    if (may_spill_p (gsi_stmt (at)))
      return false;

  std::vector<edge> stale;
  for (edge path : gimple_bb (choice)->preds)
    if (!fresh_on_p (PHI_ARG_DEF_FROM_EDGE (choice, path), path))
      stale.push_back (path);
  if (stale.size () != 1)
    return false;
  builder code (stmt);
  use_operand_p use = PHI_ARG_DEF_PTR_FROM_EDGE (choice, stale[0]);
  SET_USE (use, checked_again (code, USE_FROM_PTR (use), TREE_TYPE (target)));
  code.insert_on (stale[0]);
  return true;
}

void
guard_indirect_call (gcall *stmt)
{
  tree callee = gimple_call_fn (stmt);
  bool virtual_p = TREE_CODE (callee) == OBJ_TYPE_REF;
  tree target = virtual_p ? OBJ_TYPE_REF_EXPR (callee) : callee;
  if (!checks_p (virtual_p ? CCFI_PROTECT_VPTR : CCFI_PROTECT_FPTR))
    {
      current_calls.all_checked = false;
      return;
    }
  if (redirected_p (target) || fresh_p (target, gsi_for_stmt (stmt))
      || guard_choices (target, stmt))
    return;

  builder code (stmt);
  gimple_call_set_fn (stmt,
		      checked_again (code, target, any_function_type ()));
  update_stmt (stmt);
  code.insert_before (stmt);
}

void
lower_store (gcall *mark)
{
  /* The access comes last.  Unchecked code vouches for what it stores.  */
  unsigned last = gimple_call_num_args (mark) - 1;
  if (tree_fits_uhwi_p (gimple_call_arg (mark, last))
      && (!checks_p (CCFI_PROTECT_FPTR)
	  || fresh_p (gimple_call_arg (mark, 1), gsi_for_stmt (mark))))
    gimple_call_set_arg (
	mark, last,
	access_argument (tree_to_uhwi (gimple_call_arg (mark, last))
			 | CCFI_ACCESS_VERIFIED));
}

/* Return the result of an earlier check like MARK that has stayed in a
   register since, or null.  A store between them hides this from "fre".  */
tree
earlier_verdict (gcall *mark)
{
  tree raw = gimple_call_arg (mark, 1);
  if (TREE_CODE (raw) != SSA_NAME)
    return NULL_TREE;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, raw)
    {
      gimple *other = USE_STMT (use);
      if (other != mark
	  && routine_called_by (other) == routine_called_by (mark)
	  && gimple_call_lhs (other) && gimple_call_arg (other, 1) == raw
	  && split_address (gimple_call_arg (other, 0))
		 == split_address (gimple_call_arg (mark, 0))
	  && operand_equal_p (gimple_call_arg (other, 2),
			      gimple_call_arg (mark, 2))
	  && operand_equal_p (gimple_call_arg (other, 3),
			      gimple_call_arg (mark, 3))
	  && fresh_p (gimple_call_lhs (other), gsi_for_stmt (mark)))
	return gimple_call_lhs (other);
    }
  return NULL_TREE;
}

void
merge_repeated_checks (function *fn)
{
  for (gimple *mark : marks_of (fn))
    if (routine which = routine_called_by (mark);
	which == routine::load_function || which == routine::load_vptr)
      if (tree verdict = earlier_verdict (as_a<gcall *> (mark)))
	replace_by_value (mark, verdict);
}

void
lower_call (gcall *stmt)
{
  switch (routine_called_by (stmt))
    {
    case routine::store:
    case routine::store_method:
      lower_store (stmt);
      break;
    case routine::callable:
      /* Its report has no slot to name, so it must name this function.  */
      gimple_call_set_tail (stmt, false);
      break;
    case routine::redirect:
      if (checks_p (CCFI_PROTECT_FPTR)
	  && !fresh_p (gimple_call_arg (stmt, 0), gsi_for_stmt (stmt)))
	gimple_call_set_fndecl (stmt,
				routine_decl (routine::redirect_callable));
      break;
    default:
      if (!gimple_call_internal_p (stmt) && !gimple_call_fndecl (stmt))
	guard_indirect_call (stmt);
      break;
    }
}

/* Neither a call, the hook for one, nor a comparison makes a function
   callable.  An allocator is, since the runtime calls it through a pointer. */
void
note_addresses (gimple *stmt)
{
  routine which = routine_called_by (stmt);
  if (is_a<gcond *> (stmt) || which == routine::drop_block)
    return;
  const unsigned callee_operand = 1;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (!is_gimple_call (stmt) || i != callee_operand)
      collect_addressed_functions (gimple_op (stmt, i),
				   which == routine::redirect
				       ? current_calls.redirected
				       : addressed_by_current_function);
}

const pass_data lower_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-lower", PROP_cfg | PROP_ssa);

class lower_pass final : public pointer_pass
{
public:
  lower_pass () : pointer_pass (lower_pass_data)
  {
  }

  /* At link time a stock function may be the only one to take the address of
     a hardened one that has become local.  It checks nothing.  */
  bool
  gate (function *) override
  {
    return unit_protections () & PROTECT_POINTERS;
  }

  unsigned
  execute (function *fn) override
  {
    addressed_by_current_function.clear ();
    start_following_calls ();
    if (optimize)
      merge_repeated_checks (fn);
    basic_block bb;
    FOR_EACH_BB_FN (bb, fn)
      {
	for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	     gsi_next (&at))
	  for (unsigned i = 0; i < gimple_phi_num_args (at.phi ()); i++)
	    collect_addressed_functions (gimple_phi_arg_def (at.phi (), i),
					 addressed_by_current_function);
	for (gimple_stmt_iterator at = gsi_start_nondebug_bb (bb);
	     !gsi_end_p (at); gsi_next_nondebug (&at))
	  {
	    note_addresses (gsi_stmt (at));
	    if (auto *call = dyn_cast<gcall *> (gsi_stmt (at)))
	      lower_call (call);
	  }
      }
    return 0;
  }
};

} // namespace

opt_pass *
make_lower_pass ()
{
  return new lower_pass;
}

} // namespace ccfi
