/* The plugin's start: it reads the options and registers everything else.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/fast/classes.h"
#include "plugin/attributes.h"
#include "plugin/build-tools.h"
#include "plugin/environment.h"
#include "plugin/gcc-changes.h"
#include "plugin/ignorelist.h"
#include "plugin/list-record.h"
#include "plugin/lto.h"
#include "plugin/names.h"
#include "plugin/notes.h"
#include "plugin/passes.h"
#include "plugin/routines.h"
#include "plugin/secrets.h"
#include "rtl-passes/light-calls.h"
#include "rtl-passes/pinned/pinned.h"

namespace ccfi
{
namespace
{

template <size_t Count>
void
place_passes (const char *plugin, register_pass_info (&placements)[Count])
{
  for (register_pass_info &placement : placements)
    register_callback (plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &placement);
}

void
register_passes (const char *plugin)
{
  const int every_instance = 0;
  register_pass_info placements[] = {
    { make_copies_pass (), "omplower", 1, PASS_POS_INSERT_BEFORE },
    { make_analyser_pass (), "*free_lang_data", 1, PASS_POS_INSERT_BEFORE },
    { make_mark_pass (), "nothrow", 1, PASS_POS_INSERT_BEFORE },
    { make_evidence_pass (), "build_ssa_passes", 1, PASS_POS_INSERT_AFTER },
    { make_cancel_pass (), "fre", every_instance, PASS_POS_INSERT_AFTER },
    { make_transactions_pass (), "*tminit", 1, PASS_POS_INSERT_BEFORE },
    { make_quiet_pass (), "uninit", 1, PASS_POS_INSERT_BEFORE },
    { make_allocations_pass (), "optimized", 1, PASS_POS_INSERT_BEFORE },
    { make_unwritten_pass (), "opt_local_passes", 1, PASS_POS_INSERT_AFTER },
    { make_hide_pass (), "cp", 1, PASS_POS_INSERT_BEFORE },
    { make_show_pass (), "fnsummary", 1, PASS_POS_INSERT_AFTER },
    { make_secrets_pass (), "objsz", every_instance, PASS_POS_INSERT_AFTER },
    { make_settle_pass (), "optimized", 1, PASS_POS_INSERT_BEFORE },
    { make_fast_pass (), "optimized", 1, PASS_POS_INSERT_BEFORE },
    { make_padding_pass (), "optimized", 1, PASS_POS_INSERT_BEFORE },
    { make_callees_pass (), "vregs", 1, PASS_POS_INSERT_BEFORE },
    { make_jumps_pass (), "vregs", 1, PASS_POS_INSERT_BEFORE },
    { make_return_slot_pass (), "ira", 1, PASS_POS_INSERT_BEFORE },
    { make_shrink_wrap_pass (), "pro_and_epilogue", 1,
      PASS_POS_INSERT_BEFORE },
    { make_return_pass (), "pro_and_epilogue", 1, PASS_POS_INSERT_AFTER },
    { make_spills_pass (), "alignments", 1, PASS_POS_INSERT_BEFORE },
    { make_clobbers_pass (), "alignments", 1, PASS_POS_INSERT_BEFORE },
    { make_count_pass (), "alignments", 1, PASS_POS_INSERT_BEFORE },
    { make_last_check_pass (), "shorten", 1, PASS_POS_INSERT_BEFORE },
    { make_jump_text_pass (), "shorten", 1, PASS_POS_INSERT_BEFORE },
    { make_label_pass (), "final", 1, PASS_POS_INSERT_BEFORE },
    { make_entry_record_pass (), "final", 1, PASS_POS_INSERT_AFTER }
  };
  place_passes (plugin, placements);
  if (flag_analyzer)
    {
      register_pass_info analyzer[] = { { make_unmarked_analyzer_pass (),
					  "analyzer", 1, PASS_POS_REPLACE } };
      place_passes (plugin, analyzer);
    }
}

void
check_pinned_unit (void *, void *)
{
  check_top_level_assembly ();
  check_guarded_functions ();
  stop_if_seen_error ();
}

void
register_pinned_abi (const char *plugin)
{
  register_pass_info placements[]
      = { { make_guard_pass (), "vregs", 1, PASS_POS_INSERT_AFTER },
	  { make_key_uses_pass (), "vregs", 1, PASS_POS_INSERT_AFTER },
	  { make_key_uses_pass (), "shorten", 1, PASS_POS_INSERT_BEFORE } };
  place_passes (plugin, placements);
  register_callback (plugin, PLUGIN_ALL_IPA_PASSES_START, check_pinned_unit,
		     nullptr);
}

void
start_unit (void *, void *)
{
  check_environment ();
  start_lto_unit ();
}

void
finish_unit (void *, void *)
{
  if (seen_error () || !writes_code_p ())
    return;
  if (unit_protections () & PROTECT_POINTERS)
    {
      record_statics ();
      if (serves_fast_code_p ())
	record_classes ();
    }
  record_secrets ();
  finish_notes ();
  record_ignorelists ();
}

} // namespace
} // namespace ccfi

/* Called by the loader.  */
extern "C" __attribute__ ((visibility ("default"))) void
ccfi_start (plugin_name_args *plugin)
{
  using namespace ccfi;
  static plugin_info info = { CCFI_VERSION, options_help };
  const char *name = plugin->base_name;

  parse_options (*plugin);
  forget_ignorelist_paths ();
  register_callback (name, PLUGIN_INFO, nullptr, &info);
  register_callback (name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
		     const_cast<ggc_root_tab *> (routine_roots));
  register_callback (name, PLUGIN_INCLUDE_FILE, define_feature_macro, nullptr);
  register_callback (name, PLUGIN_INCLUDE_FILE, show_inputs_to_cache, nullptr);
  register_callback (name, PLUGIN_PRAGMAS, add_ignorelists_to_dependencies,
		     nullptr);
  register_callback (name, PLUGIN_ATTRIBUTES, register_attributes, nullptr);
  register_callback (name, PLUGIN_FINISH_DECL, name_anonymous_type, nullptr);
  register_callback (name, PLUGIN_FINISH_DECL, note_secret, nullptr);
  register_callback (name, PLUGIN_START_UNIT, start_unit, nullptr);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START,
		     demand_plugin_at_link_time, nullptr);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START,
		     send_ignorelists_to_link, nullptr);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START, note_steering_statics,
		     nullptr);
  register_callback (name, PLUGIN_ALL_IPA_PASSES_START, place_secrets,
		     nullptr);
  register_callback (name, PLUGIN_PASS_EXECUTION, hide_marks_from_estimates,
		     nullptr);
  register_callback (name, PLUGIN_OVERRIDE_GATE, spare_the_scheduler, nullptr);
  register_callback (name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
  register_passes (name);
  if (pinned_p ())
    register_pinned_abi (name);
  change_target_hooks ();
}
