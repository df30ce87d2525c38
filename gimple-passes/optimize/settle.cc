/* "ccfi-settle" deals with what depends on the final order of statements.

     before:  void run (void (*f) ())    after:  void run (void (*f) ())
	      {                                  {
		atexit (f);                        atexit (callable (f));
		f ();                              callable (f) ();
	      }                                  }

   A pointer gets the loose check where it is called, stored or handed to
   another file, if it came as an argument, from a cast or from a loose slot.
   One that comes straight from its check is spared, unless "ccfi-spills" finds
   that it was spilled after all; if it waits across a call, it is sealed.  A
   second check of the same slot and value goes.  The pass also notes the
   functions whose address is still taken.

   It runs just before "optimized", when nothing moves any more.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"
#include "gimple-passes/optimize/dead-marks.h"
#include "gimple-passes/optimize/freshness.h"
#include "gimple-passes/optimize/racing-loads.h"
#include "gimple-passes/optimize/seals.h"
#include "plugin/function-record.h"
#include "plugin/gcc-changes.h"
#include "plugin/hashes.h"
#include "plugin/lto.h"
#include "plugin/notes.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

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

/* Return VALUE, which may have been spilled, after the best check that CODE
   can make for the hash TYPE.  */
tree
checked_again (builder &code, seals &sealed, tree value, uint32_t type,
	       gimple *user)
{
  tree fresh = sealed.refresh (code, value, type, user);
  return fresh ? fresh : code.check_loosely (value, type);
}

/* The same for the OPERAND of STMT that a callee or the caller gets.  Hardened
   code makes the loose check itself, so only one that goes out has a TYPE.  */
void
guard_operand (gimple *stmt, tree *operand, loose_type type, seals &sealed)
{
  if (!checks_p (CCFI_PROTECT_FPTR, stmt) || fresh_p (*operand, stmt))
    return;
  builder code (stmt);
  tree fresh = type ? checked_again (code, sealed, *operand, *type, stmt)
		    : sealed.refresh (code, *operand, type, stmt);
  if (!fresh)
    return;
  *operand = fresh;
  update_stmt (stmt);
  code.insert_before (stmt);
}

void
guard_callbacks (gcall *stmt, seals &sealed)
{
  /* Nothing may precede a call that returns twice.  */
  if (gimple_call_flags (stmt) & ECF_RETURNS_TWICE)
    return;
  bool goes_out = hands_over_callbacks_p (gimple_location (stmt),
					  gimple_call_fntype (stmt),
					  gimple_call_fndecl (stmt));
  for (unsigned index : callback_arguments (stmt))
    {
      /* GCC merges indirect calls whose callbacks differ in type.  */
      tree declared = gimple_call_fndecl (stmt) ? parameter_type (stmt, index)
						: NULL_TREE;
      uint32_t type = declared && !generic_function_p (declared)
			  ? called_type_hash (TREE_TYPE (declared))
			  : uint32_t{ CCFI_ANY_TYPE };
      guard_operand (stmt, gimple_call_arg_ptr (stmt, index),
		     goes_out ? loose_type (type) : std::nullopt, sealed);
    }
}

void
guard_results (function *fn, seals &sealed)
{
  if (function_pointer_type_p (TREE_TYPE (DECL_RESULT (fn->decl))))
    for (edge path : EXIT_BLOCK_PTR_FOR_FN (fn)->preds)
      if (auto *exit = safe_dyn_cast<greturn *> (
	      gsi_stmt (gsi_last_nondebug_bb (path->src)));
	  exit && gimple_return_retval (exit))
	guard_operand (exit, gimple_return_retval_ptr (exit), std::nullopt,
		       sealed);
}

/* If TARGET is chosen just before STMT, check only the choices that need it,
   and return true.  A call through a method pointer has one of each.  */
bool
guard_choices (tree target, gcall *stmt, seals &sealed)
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
  SET_USE (use, checked_again (code, sealed, USE_FROM_PTR (use),
			       called_type_hash (gimple_call_fntype (stmt)),
			       nullptr));
  code.insert_on (stale[0]);
  return true;
}

void
guard_indirect_call (gcall *stmt, seals &sealed)
{
  tree callee = gimple_call_fn (stmt);
  bool virtual_p = TREE_CODE (callee) == OBJ_TYPE_REF;
  tree target = virtual_p ? OBJ_TYPE_REF_EXPR (callee) : callee;
  if (!checks_p (virtual_p ? CCFI_PROTECT_VPTR : CCFI_PROTECT_FPTR, stmt))
    {
      if (protections_at (gimple_location (stmt)) & PROTECT_POINTERS)
	current_record ().all_calls_checked = false;
      return;
    }
  if (redirected_p (target) || fresh_p (target, stmt)
      || guard_choices (target, stmt, sealed))
    return;

  builder code (stmt);
  gimple_call_set_fn (
      stmt,
      checked_again (code, sealed, target,
		     called_type_hash (gimple_call_fntype (stmt)), stmt));
  update_stmt (stmt);
  code.insert_before (stmt);
}

void
lower_store (gcall *mark, seals &sealed)
{
  /* The access comes last.  Unchecked code vouches for what it stores.  */
  unsigned last = gimple_call_num_args (mark) - 1;
  tree value = gimple_call_arg (mark, 1);
  if (!tree_fits_uhwi_p (gimple_call_arg (mark, last))
      || ccfi_domain_of (tree_to_uhwi (gimple_call_arg (mark, last)))
	     == CCFI_DOMAIN_OPS)
    return;
  if (checks_p (CCFI_PROTECT_FPTR, mark) && !fresh_p (value, mark))
    {
      /* The runtime makes the loose check itself.  */
      builder code (mark);
      tree fresh = sealed.refresh (code, value, CCFI_ANY_TYPE);
      if (!fresh)
	return;
      gimple_call_set_arg (mark, 1, fresh);
      update_stmt (mark);
      code.insert_before (mark);
    }
  gimple_call_set_arg (
      mark, last,
      access_argument (tree_to_uhwi (gimple_call_arg (mark, last))
		       | CCFI_ACCESS_VERIFIED));
}

/* Whether the check EARLIER has, or can be given, an access that serves for
   LATER too.  Of two entries of one vtable, the later shows more.  */
bool
covers_access_p (gimple *earlier, gcall *later)
{
  tree first = gimple_call_arg (earlier, 2),
       second = gimple_call_arg (later, 2);
  if (routine_called_by (later) != routine::load_vptr
      || !tree_fits_uhwi_p (first) || !tree_fits_uhwi_p (second))
    return operand_equal_p (first, second);
  uint32_t a = tree_to_uhwi (first), b = tree_to_uhwi (second);
  if ((a ^ b) & ~CCFI_TYPE_MASK
      || !(a & CCFI_TYPE_MASK) != !(b & CCFI_TYPE_MASK))
    return false;
  if ((b & CCFI_TYPE_MASK) % CCFI_NO_ENTRY
      > (a & CCFI_TYPE_MASK) % CCFI_NO_ENTRY)
    gimple_call_set_arg (earlier, 2, second);
  return true;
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
	  && operand_equal_p (gimple_call_arg (other, 3),
			      gimple_call_arg (mark, 3))
	  && fresh_p (gimple_call_lhs (other), mark)
	  && covers_access_p (other, mark))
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
lower_redirection (gcall *mark, seals &sealed)
{
  tree target = gimple_call_arg (mark, 0);
  if (!checks_p (CCFI_PROTECT_FPTR, mark) || fresh_p (target, mark))
    return;
  builder code (mark);
  if (tree fresh = sealed.refresh (code, target, CCFI_ANY_TYPE))
    gimple_call_set_arg (mark, 0, fresh);
  else
    gimple_call_set_fndecl (mark, routine_decl (routine::redirect_callable));
  update_stmt (mark);
  code.insert_before (mark);
}

void
settle_call (gcall *stmt, seals &sealed)
{
  switch (routine_called_by (stmt))
    {
    case routine::store:
    case routine::store_method:
      lower_store (stmt, sealed);
      break;
    case routine::callable:
      /* Its report has no slot to name, so it must name this function.  */
      gimple_call_set_tail (stmt, false);
      break;
    case routine::redirect:
      lower_redirection (stmt, sealed);
      break;
    case routine::none:
      guard_callbacks (stmt, sealed);
      if (!gimple_call_fndecl (stmt))
	guard_indirect_call (stmt, sealed);
      break;
    default:
      break;
    }
}

/* Neither a call, the hook for one, nor a comparison makes a function
   callable.  */
void
note_addresses (gimple *stmt)
{
  routine which = routine_called_by (stmt);
  if (is_a<gcond *> (stmt) || which == routine::drop_block
      || which == routine::resize_count || which == routine::resizing
      || which == routine::sorting || which == routine::wipe_block)
    return;
  const unsigned callee_operand = 1;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (!is_gimple_call (stmt) || i != callee_operand)
      collect_addressed_functions (gimple_op (stmt, i),
				   which == routine::redirect
				       ? current_record ().redirected
				       : current_record ().addressed);
}

const pass_data settle_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-settle", PROP_cfg | PROP_ssa);

class settle_pass final : public pointer_pass
{
public:
  settle_pass () : pointer_pass (settle_pass_data)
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
    current_record ().all_calls_checked = true;
    begin_noting_callees ();
    for (gimple *mark : marks_of (fn))
      if (routine_called_by (mark) == routine::load_function)
	settle_loaded_value (as_a<gcall *> (mark));
    free_dominance_info (CDI_DOMINATORS);
    if (optimize)
      merge_repeated_checks (fn);

    std::vector<gcall *> calls;
    basic_block bb;
    FOR_EACH_BB_FN (bb, fn)
      {
	for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	     gsi_next (&at))
	  for (unsigned i = 0; i < gimple_phi_num_args (at.phi ()); i++)
	    collect_addressed_functions (gimple_phi_arg_def (at.phi (), i),
					 current_record ().addressed);
	for (gimple_stmt_iterator at = gsi_start_nondebug_bb (bb);
	     !gsi_end_p (at); gsi_next_nondebug (&at))
	  {
	    note_addresses (gsi_stmt (at));
	    if (auto *call = dyn_cast<gcall *> (gsi_stmt (at));
		call && !gimple_call_internal_p (call))
	      calls.push_back (call);
	  }
      }
    seals sealed;
    for (gcall *call : calls)
      settle_call (call, sealed);
    guard_results (fn, sealed);
    return 0;
  }
};

} // namespace

opt_pass *
make_settle_pass ()
{
  return new settle_pass;
}

} // namespace ccfi
