/* The passes, in the order in which they run, and the base of each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PASSES_H
#define CCFI_PASSES_H

#include "plugin/policy.h"

namespace ccfi
{

opt_pass *make_copies_pass ();
opt_pass *make_analyser_pass ();
opt_pass *make_mark_pass ();
opt_pass *make_evidence_pass ();
opt_pass *make_cancel_pass ();
opt_pass *make_unmarked_analyzer_pass ();
opt_pass *make_transactions_pass ();
opt_pass *make_allocations_pass ();
opt_pass *make_unwritten_pass ();
opt_pass *make_hide_pass ();
opt_pass *make_show_pass ();
opt_pass *make_secrets_pass ();
opt_pass *make_quiet_pass ();
opt_pass *make_settle_pass ();
opt_pass *make_fast_pass ();
opt_pass *make_padding_pass ();
opt_pass *make_callees_pass ();
opt_pass *make_jumps_pass ();
opt_pass *make_key_uses_pass ();
opt_pass *make_guard_pass ();
opt_pass *make_return_slot_pass ();
opt_pass *make_shrink_wrap_pass ();
opt_pass *make_return_pass ();
opt_pass *make_spills_pass ();
opt_pass *make_clobbers_pass ();
opt_pass *make_count_pass ();
opt_pass *make_last_check_pass ();
opt_pass *make_jump_text_pass ();
opt_pass *make_label_pass ();
opt_pass *make_entry_record_pass ();

/* Called before each of GCC's passes, PASS.  Hide the marks from it if it
   estimates what code costs.  */
void hide_marks_from_estimates (void *pass, void *);

/* Describe the statics of the finished unit in records.  */
void record_statics ();

/* A callback that finds the ops pointers and the protected data for that.  */
void note_steering_statics (void *, void *);

/* If "ccfi-label" has chosen the current function, write its label to FILE,
   and return true.  */
bool write_label (FILE *file);

/* Describe the THUNK to FUNCTION, which has just been written as text.  */
void record_thunk (tree thunk, tree function);

/* Return the description of a pass called NAME that needs PROPERTIES.  */
constexpr pass_data
describe_pass (opt_pass_type type, const char *name, unsigned properties)
{
  return { type, name, OPTGROUP_NONE, TV_PLUGIN_RUN, properties, 0, 0, 0, 0 };
}

/* A pass over the functions that sign pointers.  */
class pointer_pass : public gimple_opt_pass
{
public:
  explicit pointer_pass (const pass_data &data) : gimple_opt_pass (data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return !seen_error () && signs_pointers_p (fn->decl);
  }
};

} // namespace ccfi

#endif
