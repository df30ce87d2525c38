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
   that it was spilled after all.  The pass also notes the functions whose
   address is still taken.

   It runs just before "optimized", when nothing moves any more.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/marking.h"
#include "plugin/lto.h"
#include "plugin/notes.h"
#include "plugin/passes.h"
#include "plugin/spills.h"

namespace ccfi
{
namespace
{

bool fresh_p (tree value, gimple_stmt_iterator before, int budget = 8);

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
    else if (is_gimple_call (gsi_stmt (at)) || is_a<gasm *> (gsi_stmt (at)))
      return false;

  int branches = static_cast<int> (EDGE_COUNT (bb->preds));
  if (branches == 0 || branches > budget)
    return false;
  for (edge path : bb->preds)
    {
      tree incoming = is_a<gphi *> (definition) && gimple_bb (definition) == bb
			  ? PHI_ARG_DEF_FROM_EDGE (definition, path)
			  : value;
      if (path->src == ENTRY_BLOCK_PTR_FOR_FN (cfun))
	return false;
      gimple_stmt_iterator end = gsi_last_bb (path->src);
      if (!gsi_end_p (end))
	gsi_next (&end);
      if (!fresh_p (incoming, end, (budget - 1) / branches))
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
  if (redirected_p (target) || fresh_p (target, gsi_for_stmt (stmt)))
    return;

  builder code (stmt);
  gimple_call_set_fn (stmt, code.call_for (any_function_type (),
					   routine::callable, { target }));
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
