/* "ccfi-mark" puts a call to the runtime beside each load and store of a
   function, method or vtable pointer.

     before:  o->run = f;
	      g = o->run;

     after:   __ccfi_store (&o->run, f, access);
	      o->run = __ccfi_reveal (f);
	      raw = o->run;
	      g = __ccfi_load_function (&o->run, raw, access, name);

   The loads and stores stay, and each mark is declared to touch only its
   slot, so the optimisers still forward a stored value to a load;
   "ccfi-cancel" then removes the check.  The checked value feeds every call,
   so nothing else can.

   The pass runs after "ssa" and the early warnings.  From "esra" and "fre1"
   on, a function pointer may be loaded as an integer, and identical code
   folding merges functions that store different types.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"
#include "gimple-passes/evidence/evidence.h"
#include "gimple-passes/mark/aggregates.h"
#include "gimple-passes/mark/marking.h"
#include "gimple-passes/mark/reveals.h"
#include "gimple-passes/optimize/dead-marks.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

std::vector<gimple *>
statements_of (function *fn)
{
  std::vector<gimple *> statements;
  for_each_statement (fn, [&statements] (gimple *stmt) {
    if (!is_gimple_debug (stmt) && !gimple_clobber_p (stmt)
	&& routine_called_by (stmt) == routine::none)
      statements.push_back (stmt);
  });
  return statements;
}

void
mark_statement (gimple *stmt, const by_value_traffic &traffic)
{
  if (auto *assignment = dyn_cast<gassign *> (stmt))
    {
      if (traffic.mark_outgoing_store (assignment))
	return;
      mark_data_access (assignment);
      if (mark_vptr (assignment) || mark_method_pointer (assignment)
	  || mark_function_pointer (assignment))
	return;
      mark_ops_pointer (assignment);
      mark_aggregate_copy (assignment);
    }
  else if (auto *call = dyn_cast<gcall *> (stmt))
    {
      mark_delegated_use (call);
      traffic.mark_call (call);
    }
  else if (auto *exit = dyn_cast<greturn *> (stmt))
    traffic.mark_return (exit);
}

/* A goto refuses the labels of its function's clone, which a program may have
   stored.  GCC itself keeps a function whole only if a static has them.  */
void
keep_labels_in_one_copy (function *fn)
{
  tree attributes = DECL_ATTRIBUTES (fn->decl);
  if (lookup_attribute ("target_clones", attributes)
      || lookup_attribute ("omp declare simd", attributes))
    return;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    if (gimple *last = gsi_stmt (gsi_last_nondebug_bb (bb));
	last && computed_goto_p (last))
      fn->has_forced_label_in_static = true;
}

const pass_data mark_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-mark", PROP_cfg | PROP_ssa);

class mark_pass final : public pointer_pass
{
public:
  mark_pass () : pointer_pass (mark_pass_data)
  {
  }

  unsigned
  execute (function *fn) override
  {
    keep_labels_in_one_copy (fn);
    gather_evidence (fn);
    std::vector<gimple *> statements = statements_of (fn);
    by_value_traffic traffic (statements);
    std::vector<tree> results = pointer_results_of (statements);

    for (gimple *hook : marks_of (fn))
      mark_thread_locals (hook);
    /* These look at how values flow, which the marks after them obscure.  */
    mark_data_starts (statements);
    mark_data_pointers (statements);
    for (gimple *stmt : statements)
      {
	mark_thread_locals (stmt);
	mark_type_drops (stmt);
	mark_stray_element (stmt);
      }
    set_exempt_uses_apart (statements);
    for (gimple *stmt : statements)
      mark_statement (stmt, traffic);
    reveal_stubs (results, traffic);
    mark_destructor (statements);
    traffic.mark_parameters ();

    mark_virtual_operands_for_renaming (fn);
    update_ssa (TODO_update_ssa_only_virtuals);
    return cancel_marks (fn);
  }
};

} // namespace

opt_pass *
make_mark_pass ()
{
  return new mark_pass;
}

} // namespace ccfi
