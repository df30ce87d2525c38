/* "ccfi-cancel" removes the marks that optimisation has made needless.

     before:  __ccfi_store (&o.run, f, access);       after:  o.run = f;
	      o.run = f;                                      f ();
	      g = __ccfi_load_function (&o.run, f, ...);
	      g ();

   Here the load has been replaced by the value stored, which never was in
   the slot as far as the call is concerned; and with no check left, no one
   reads the tags of the local O.  It can then live in registers.

   The pass runs after each "fre", which is what forwards stores to loads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/library-calls.h"
#include "gimple-passes/mark/marking.h"
#include "gimple-passes/optimize/dead-marks.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

/* Return the mark that defines VALUE if it calls WHICH, or null.  */
gimple *
defined_by (tree value, routine which)
{
  tree origin = origin_of (value);
  gimple *definition
      = TREE_CODE (origin) == SSA_NAME ? SSA_NAME_DEF_STMT (origin) : nullptr;
  return definition && routine_called_by (definition) == which ? definition
							       : nullptr;
}

/* What a check or a move is given.  */
struct checked_slot
{
  tree address;
  tree adjustment; /* Of a method pointer.  */
};

/* Whether a mark signs VALUE for SLOT.  Another slot will do, unless VALUE was
   loaded: it may then be SLOT's own content, which awaits its check.  */
bool
signed_p (tree value, const checked_slot &slot)
{
  if (TREE_CODE (value) != SSA_NAME)
    return false;
  tree origin = origin_of (value);
  bool loaded = TREE_CODE (origin) == SSA_NAME
		&& gimple_assign_load_p (SSA_NAME_DEF_STMT (origin));
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    {
      gimple *user = USE_STMT (use);
      if (routine_called_by (user)
	      == (slot.adjustment ? routine::store_method : routine::store)
	  && gimple_call_arg (user, 1) == value
	  && (!slot.adjustment
	      || operand_equal_p (gimple_call_arg (user, 2), slot.adjustment))
	  && (!loaded
	      || split_address (gimple_call_arg (user, 0))
		     == split_address (slot.address)))
	return true;
    }
  return false;
}

/* If VALUE does not come from the SLOT that it is checked against, return it
   as it was before its store, with its verdict.  Otherwise return null.  */
tree
forwarded (tree value, const checked_slot &slot, int depth = 2)
{
  if (gimple *reveal = defined_by (value, routine::reveal))
    {
      tree carried = gimple_call_arg (reveal, 0);
      return signed_p (carried, slot) ? carried : NULL_TREE;
    }
  tree origin = origin_of (value);
  if (signed_p (value, slot) || signed_p (origin, slot))
    return value;
  if (is_gimple_min_invariant (origin))
    return !slot.adjustment || is_gimple_min_invariant (slot.adjustment)
	       ? value
	       : NULL_TREE;

  auto *choice = TREE_CODE (value) == SSA_NAME
		     ? dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value))
		     : nullptr;
  if (!choice || slot.adjustment || depth == 0)
    return NULL_TREE;
  for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
    if (tree each = gimple_phi_arg_def (choice, i);
	forwarded (each, slot, depth - 1) != each)
      return NULL_TREE;
  return value;
}

/* Return the function whose address VALUE is, or null.  */
tree
known_function (tree value)
{
  value = origin_of (value);
  return TREE_CODE (value) == ADDR_EXPR
		 && TREE_CODE (TREE_OPERAND (value, 0)) == FUNCTION_DECL
	     ? TREE_OPERAND (value, 0)
	     : NULL_TREE;
}

bool
pointer_copy_p (gimple *stmt)
{
  return gimple_assign_ssa_name_copy_p (stmt)
	 || (gimple_assign_cast_p (stmt)
	     && POINTER_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt))));
}

/* Whether no use of VALUE cares if it is a stub.  */
bool
verdict_unused_p (tree value)
{
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    {
      gimple *user = USE_STMT (use);
      if (!is_gimple_debug (user) && !null_test_p (user)
	  && routine_called_by (user) != routine::reveal
	  && !(pointer_copy_p (user)
	       && verdict_unused_p (gimple_assign_lhs (user))))
	return false;
    }
  return true;
}

/* Return what VALUE stands for, if that needs no call, or null.  A check that
   stays may yield a newer pointer than it was given.  */
tree
known_meaning (tree value)
{
  for (routine check : { routine::load_function, routine::load_method })
    if (gimple *mark = defined_by (value, check))
      return verdict_unused_p (gimple_call_lhs (mark))
		 ? gimple_call_arg (mark, 1)
		 : NULL_TREE;
  if (gimple *mark = defined_by (value, routine::load_ops))
    return leaving_p (mark) ? NULL_TREE : value;
  return is_gimple_min_invariant (origin_of (value))
		 || defined_by (value, routine::reveal)
	     ? value
	     : NULL_TREE;
}

/* A null test needs no check, which may then sink past it or go.  */
void
test_raw_value (tree checked, tree raw)
{
  if (!checked || TREE_CODE (checked) != SSA_NAME
      || TREE_CODE (raw) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (raw))
    return;

  imm_use_iterator uses;
  gimple *user;
  FOR_EACH_IMM_USE_STMT (user, uses, checked)
    if (gimple_assign_ssa_name_copy_p (user))
      test_raw_value (gimple_assign_lhs (user), raw);
    else if (null_test_p (user))
      {
	use_operand_p use;
	FOR_EACH_IMM_USE_ON_STMT (use, uses)
	  SET_USE (use, raw);
	update_stmt (user);
      }
}

/* A move of a forwarded VALUE is a store.  */
void
simplify_move (gimple *mark, tree value)
{
  builder code (mark);
  gcall *store = code.call (routine::store, { gimple_call_arg (mark, 0), value,
					      gimple_call_arg (mark, 3) });
  code.take ();
  gimple_move_vops (store, mark);
  gimple_stmt_iterator position = gsi_for_stmt (mark);
  gsi_replace (&position, store, false);
}

void
simplify (gimple *mark)
{
  auto argument = [mark] (unsigned i) { return gimple_call_arg (mark, i); };
  routine which = routine_called_by (mark);
  tree lhs = gimple_call_lhs (mark);
  tree result = NULL_TREE;
  switch (which)
    {
    case routine::load_function:
    case routine::load_method:
    case routine::load_vptr:
      result = forwarded (argument (1),
			  { argument (0), which == routine::load_method
					      ? argument (2)
					      : NULL_TREE });
      if (which != routine::load_vptr)
	test_raw_value (lhs, argument (1));
      if (!lhs || (which != routine::load_vptr && verdict_unused_p (lhs)))
	result = argument (1);
      break;
    case routine::load_ops:
      /* A stub from a sender must meet this check.  */
      if (leaving_p (mark) || !defined_by (argument (1), routine::reveal))
	result = forwarded (argument (1), { argument (0), NULL_TREE });
      if (!lhs || verdict_unused_p (lhs))
	result = argument (1);
      break;
    case routine::callable:
      if (is_gimple_min_invariant (origin_of (argument (0))))
	result = argument (0);
      break;
    case routine::reveal:
      result = known_meaning (argument (0));
      break;
    case routine::redirect:
      if (tree function = known_function (argument (0));
	  !lhs || (function && !has_stand_in_p (function)))
	result = argument (0);
      break;
    case routine::move:
      if (tree value = forwarded (argument (2), { argument (1), NULL_TREE }))
	simplify_move (mark, value);
      break;
    default:
      break;
    }
  if (result
      && !(TREE_CODE (result) == SSA_NAME
	   && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (result)))
    replace_by_value (mark, unshare_expr (result));
}

const pass_data cancel_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-cancel", PROP_cfg | PROP_ssa);

class cancel_pass final : public pointer_pass
{
public:
  cancel_pass () : pointer_pass (cancel_pass_data)
  {
  }

  opt_pass *
  clone () override
  {
    return new cancel_pass;
  }

  unsigned
  execute (function *fn) override
  {
    return cancel_marks (fn);
  }
};

} // namespace

unsigned
cancel_marks (function *fn)
{
  std::vector<gimple *> marks = marks_of (fn);
  if (marks.empty ())
    return 0;
  /* A check may be left with no use once its value is revealed.  */
  std::stable_partition (marks.begin (), marks.end (), [] (gimple *mark) {
    return routine_called_by (mark) == routine::reveal;
  });
  for (gimple *mark : marks)
    simplify (mark);
  if (!optimize)
    return 0;
  remove_dead_marks (fn);
  return TODO_update_address_taken;
}

opt_pass *
make_cancel_pass ()
{
  return new cancel_pass;
}

} // namespace ccfi
