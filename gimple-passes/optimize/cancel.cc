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

/* Whether a mark signs VALUE, together with ADJUSTMENT if that is not null.
   Only values that the program holds as pointers are signed, never the raw
   result of a load that awaits its check.  */
bool
signed_p (tree value, tree adjustment)
{
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    {
      gimple *user = USE_STMT (use);
      routine which = routine_called_by (user);
      if (which == (adjustment ? routine::store_method : routine::store)
	  && gimple_call_arg (user, 1) == value
	  && (!adjustment
	      || operand_equal_p (gimple_call_arg (user, 2), adjustment)))
	return true;
    }
  return false;
}

/* Whether VALUE does not come from the slot that it is checked against.  */
bool
forwarded_p (tree value, tree adjustment = NULL_TREE, int depth = 2)
{
  if (TREE_CODE (value) == SSA_NAME && signed_p (value, adjustment))
    return true;
  tree origin = origin_of (value);
  if (is_gimple_min_invariant (origin))
    return !adjustment || is_gimple_min_invariant (adjustment);
  if (TREE_CODE (origin) != SSA_NAME)
    return false;
  if (origin != value)
    return signed_p (origin, adjustment);

  auto *choice = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value));
  if (!choice || adjustment || depth == 0)
    return false;
  for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
    if (!forwarded_p (gimple_phi_arg_def (choice, i), NULL_TREE, depth - 1))
      return false;
  return true;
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

/* To compare a pointer is not to use it, and needs no check.  */
void
compare_raw_value (gimple *mark, tree raw)
{
  tree checked = gimple_call_lhs (mark);
  if (!checked || TREE_CODE (checked) != SSA_NAME
      || TREE_CODE (raw) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (raw)
      || !useless_type_conversion_p (TREE_TYPE (checked), TREE_TYPE (raw)))
    return;

  imm_use_iterator uses;
  gimple *user;
  FOR_EACH_IMM_USE_STMT (user, uses, checked)
    if (is_a<gcond *> (user)
	|| (is_gimple_assign (user)
	    && TREE_CODE_CLASS (gimple_assign_rhs_code (user))
		   == tcc_comparison))
      {
	use_operand_p use;
	FOR_EACH_IMM_USE_ON_STMT (use, uses)
	  SET_USE (use, raw);
	update_stmt (user);
      }
}

/* A move of a forwarded value is a store.  */
void
simplify_move (gimple *mark)
{
  builder code (mark);
  gcall *store = code.call (routine::store, { gimple_call_arg (mark, 0),
					      gimple_call_arg (mark, 2),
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
  tree value = NULL_TREE;
  bool needless = false;
  switch (routine_called_by (mark))
    {
    case routine::load_function:
      value = argument (1);
      needless = forwarded_p (value);
      compare_raw_value (mark, value);
      break;
    case routine::load_method:
      value = argument (1);
      needless = forwarded_p (value, argument (2));
      compare_raw_value (mark, value);
      break;
    case routine::load_vptr:
      value = argument (1);
      needless = forwarded_p (value);
      break;
    case routine::callable:
      value = argument (0);
      needless = known_function (value) || integer_zerop (origin_of (value));
      compare_raw_value (mark, value);
      break;
    case routine::redirect:
      value = argument (0);
      needless
	  = known_function (value) && !has_stand_in_p (known_function (value));
      break;
    case routine::move:
      if (forwarded_p (argument (2)))
	simplify_move (mark);
      return;
    default:
      return;
    }

  tree lhs = gimple_call_lhs (mark);
  if (needless || !lhs || (!optimize && has_zero_uses (lhs)))
    replace_by_value (mark, unshare_expr (value));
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
