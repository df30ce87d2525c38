/* "ccfi-unmarked-analyzer" runs GCC's -fanalyzer with the marks out of sight.

     the function:  __ccfi_store (&o->run, f, ...);     it sees:  o->run = f;
		    o->run = f;                                   g = raw;
		    g = __ccfi_load_function (..., raw, ...);

   To the analyzer a mark is an unknown function, which may keep or free what
   it is given; so it would miss leaks, and lose track of callbacks.

   The pass takes the place of "analyzer", since the marks must be back before
   GCC next verifies the functions or collects garbage.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/dead-marks.h"
#include "plugin/passes.h"
#include "plugin/routines.h"

namespace ccfi
{
namespace
{

/* Return what MARK gives when all is well, or null if that is unknown.  */
tree
usual_result (gimple *mark)
{
  switch (routine_called_by (mark))
    {
    case routine::load_function:
    case routine::load_method:
    case routine::load_vptr:
    case routine::load_ops:
    case routine::load_data:
    case routine::resize_count:
      return gimple_call_arg (mark, 1);
    case routine::callable:
    case routine::reveal:
    case routine::redirect:
      return gimple_call_arg (mark, 0);
    case routine::resizing:
    case routine::remapping:
    case routine::sorting:
      return build_zero_cst (size_type_node);
    default:
      return NULL_TREE;
    }
}

/* Return the call that MARK has replaced.  The analyzer goes by its name.  */
gimple *
original_setjmp (gimple *mark)
{
  tree buffer = gimple_call_arg (mark, 0);
  tree saves_mask = gimple_call_arg (mark, 1);
  tree type = gimple_call_fntype (mark);
  gcall *call
      = integer_zerop (saves_mask)
	    ? gimple_build_call (build_fn_decl ("_setjmp", type), 1, buffer)
	    : gimple_build_call (build_fn_decl ("__sigsetjmp", type), 2,
				 buffer, saves_mask);
  gimple_call_set_lhs (call, gimple_call_lhs (mark));
  gimple_set_vuse (call, gimple_vuse (mark));
  gimple_set_vdef (call, gimple_vdef (mark));
  return call;
}

/* Return a statement that can stand for MARK, or null.  */
gimple *
stand_in_for (gimple *mark)
{
  if (routine_called_by (mark) == routine::setjmp)
    return original_setjmp (mark);
  tree lhs = gimple_call_lhs (mark);
  if (!lhs)
    return stmt_ends_bb_p (mark) ? nullptr : gimple_build_nop ();
  tree value = usual_result (mark);
  if (!value)
    return nullptr;
  return useless_type_conversion_p (TREE_TYPE (lhs), TREE_TYPE (value))
	     ? gimple_build_assign (lhs, value)
	     : gimple_build_assign (lhs, NOP_EXPR, value);
}

void
exchange (gimple *present, gimple *absent)
{
  gimple_stmt_iterator position = gsi_for_stmt (present);
  gsi_replace (&position, absent, false);
  if (tree lhs = gimple_get_lhs (absent))
    gimple_set_lhs (absent, lhs);
}

struct hidden_mark
{
  function *fn;
  gimple *mark;
  gimple *stand_in;
};

std::vector<hidden_mark>
hide_marks ()
{
  std::vector<hidden_mark> hidden;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
  {
    node->get_untransformed_body ();
    push_cfun (node->get_fun ());
    for (gimple *mark : marks_of (cfun))
      if (gimple *stand_in = stand_in_for (mark))
	{
	  exchange (mark, stand_in);
	  hidden.push_back ({ cfun, mark, stand_in });
	}
    pop_cfun ();
  }
  return hidden;
}

const pass_data unmarked_analyzer_pass_data
    = describe_pass (IPA_PASS, "ccfi-unmarked-analyzer", PROP_ssa);

class unmarked_analyzer_pass final : public ipa_opt_pass_d
{
public:
  unmarked_analyzer_pass ()
      : ipa_opt_pass_d (unmarked_analyzer_pass_data, g, nullptr, nullptr,
			nullptr, nullptr, nullptr, nullptr, 0, nullptr,
			nullptr),
	m_analyzer (make_pass_analyzer (g))
  {
  }

  bool
  gate (function *fn) override
  {
    return m_analyzer->gate (fn);
  }

  unsigned
  execute (function *fn) override
  {
    std::vector<hidden_mark> hidden = hide_marks ();
    unsigned todo = m_analyzer->execute (fn);
    for (const hidden_mark &each : hidden)
      {
	push_cfun (each.fn);
	exchange (each.stand_in, each.mark);
	pop_cfun ();
      }
    return todo;
  }

private:
  opt_pass *m_analyzer;
};

} // namespace

opt_pass *
make_unmarked_analyzer_pass ()
{
  return new unmarked_analyzer_pass;
}

} // namespace ccfi
