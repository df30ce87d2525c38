/* GCC decides what to inline, split and clone from estimates of each function.
   The marks are hidden from those, so that it decides as in a stock build.

   A mark would count as a call with all its arguments, and make its branch
   seem unlikely.  So while GCC estimates, each routine passes for a built-in
   function that costs nothing.

   A check would hide where a call's target comes from, and so keep a known
   callback from being inlined.  So while GCC writes the summaries for its
   interprocedural passes, between "ccfi-hide" and "ccfi-show", calls go by the
   unchecked pointer.  All that can come of it is a call of a constant.

     before:  raw = o->run;                      meanwhile:  raw = o->run;
	      f = __ccfi_load_function (...);                f = ...;
	      f ();                                          raw ();

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/builder.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

/* Only "expand" gives that built-in a meaning.  */
void
make_free (tree decl)
{
  set_decl_built_in_function (decl, BUILT_IN_NORMAL,
			      BUILT_IN_AGGREGATE_INCOMING_ADDRESS);
}

void
make_ordinary (tree decl)
{
  set_decl_built_in_function (decl, NOT_BUILT_IN, 0);
}

void
hide_costs (bool hide)
{
  static bool hidden = false;
  if (std::exchange (hidden, hide) != hide)
    for_each_routine_decl (hide ? make_free : make_ordinary);
}

bool
estimates_p (const opt_pass *pass)
{
  for (const char *name :
       { "local-fnsummary", "einline", "profile_estimate", "fnsplit" })
    if (pass->name && strcmp (pass->name, name) == 0)
      return true;
  return false;
}

/* A call whose check is hidden, and its real target.  */
struct hidden_check
{
  function *fn;
  gcall *call;
  tree checked;
};

std::vector<hidden_check> hidden_checks;

void
set_target (function *fn, gcall *call, tree target)
{
  gimple_call_set_fn (call, target);
  update_stmt_fn (fn, call);
}

/* Return TARGET as it was loaded.  A cancelled check leaves a copy behind.  */
tree
unchecked (tree target)
{
  target = origin_of (target);
  gimple *check
      = TREE_CODE (target) == SSA_NAME ? SSA_NAME_DEF_STMT (target) : nullptr;
  return check && routine_called_by (check) == routine::load_function
	     ? origin_of (gimple_call_arg (check, 1))
	     : target;
}

void
hide_check (function *fn, gcall *call)
{
  tree target = gimple_call_fn (call);
  tree raw = unchecked (target);
  if (raw == target || TREE_CODE (raw) != SSA_NAME
      || !function_pointer_type_p (TREE_TYPE (raw)))
    return;
  hidden_checks.push_back ({ fn, call, target });
  set_target (fn, call, raw);
}

void
hide_marks ()
{
  hide_costs (true);
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
  for (cgraph_edge *edge = node->indirect_calls; edge;
       edge = edge->next_callee)
    if (edge->call_stmt && !edge->speculative && node->get_fun ())
      hide_check (node->get_fun (), edge->call_stmt);
}

void
show_marks ()
{
  hide_costs (false);
  for (const hidden_check &each : std::exchange (hidden_checks, {}))
    set_target (each.fn, each.call, each.checked);
}

/* A pass that does nothing but ACT, in its turn to write a summary.  */
class summary_pass final : public ipa_opt_pass_d
{
public:
  summary_pass (const pass_data &data, void (*act) ())
      : ipa_opt_pass_d (data, g, act, nullptr, nullptr, nullptr, nullptr,
			nullptr, 0, nullptr, nullptr)
  {
  }
};

} // namespace

void
hide_marks_from_estimates (void *pass, void *)
{
  hide_costs (estimates_p (static_cast<opt_pass *> (pass)));
}

opt_pass *
make_hide_pass ()
{
  return new summary_pass (describe_pass (IPA_PASS, "ccfi-hide", 0),
			   hide_marks);
}

opt_pass *
make_show_pass ()
{
  return new summary_pass (describe_pass (IPA_PASS, "ccfi-show", 0),
			   show_marks);
}

} // namespace ccfi
