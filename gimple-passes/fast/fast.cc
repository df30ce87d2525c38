/* "ccfi-fast" puts a test before the marks of the fast level, which spares
   most of their calls.

     before:  g = __ccfi_callable (f, type);

     after:   if (f has the label of that type)
		g = f;
	      else
		g = __ccfi_callable (f, type);

   A vtable pointer is looked up in the table of classes.  Under level=fast,
   the marks that only keep tags run if the module has code that reads them.

   It runs after "ccfi-settle", which adds the last marks.  Up to there a check
   is one statement, which the optimisers can merge and cancel.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/fast/classes.h"
#include "gimple-passes/mark/marking.h"
#include "libccfi/include/graph.h"
#include "plugin/function-record.h"
#include "plugin/inline-tests.h"
#include "plugin/notes.h"
#include "plugin/passes.h"

/* clang-format off */
#include "cfghooks.h"
#include "tree-cfg.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Skip MARK if TEST holds for INPUT, which may be null.  Its result is then
   SKIPPED.  */
void
skip_if (gcall *mark, const inline_test &test, tree input, tree skipped)
{
  gimple_call_set_tail (mark, false);
  tree result = gimple_call_lhs (mark);
  if (result)
    {
      builder code (mark);
      skipped = code.value_of (fold_convert (TREE_TYPE (result), skipped));
      code.insert_before (mark);
    }

  basic_block before = gimple_bb (mark);
  basic_block after = split_block (before, mark)->dest;
  gimple_stmt_iterator previous = gsi_for_stmt (mark);
  gsi_prev (&previous);
  edge miss = gsi_end_p (previous) ? split_block_after_labels (before)
				   : split_block (before, gsi_stmt (previous));
  edge hit = make_edge (before, after, EDGE_FALLTHRU);
  miss->flags = 0;
  miss->probability = profile_probability::very_unlikely ();
  hit->probability = miss->probability.invert ();
  miss->dest->count = miss->count ();

  gasm *branch = volatile_asm (test.text.c_str (), input, test.clobbers,
			       gimple_block_label (miss->dest));
  gimple_set_location (branch, gimple_location (mark));
  gimple_stmt_iterator end = gsi_last_bb (before);
  gsi_insert_after (&end, branch, GSI_NEW_STMT);
  if (!result)
    return;

  tree checked = make_ssa_name (TREE_TYPE (result));
  gimple_call_set_lhs (mark, checked);
  update_stmt (mark);
  tree merged = TREE_CODE (result) == SSA_NAME
		    ? result
		    : make_ssa_name (TREE_TYPE (result));
  gphi *choice = create_phi_node (merged, after);
  add_phi_arg (choice, skipped, hit, UNKNOWN_LOCATION);
  add_phi_arg (choice, checked, single_succ_edge (miss->dest),
	       UNKNOWN_LOCATION);
  if (merged != result)
    {
      gimple_stmt_iterator start = gsi_after_labels (after);
      gsi_insert_before (&start, gimple_build_assign (result, merged),
			 GSI_SAME_STMT);
    }
}

void
test_label (gcall *mark)
{
  tree target = gimple_call_arg (mark, 0), type = gimple_call_arg (mark, 1);
  if (fast_at (gimple_location (mark)) && tree_fits_uhwi_p (type))
    skip_if (mark, label_test (tree_to_uhwi (type)), target, target);
}

/* Return the access of a mark that checks a slot, or 0 if it is not known.  */
uint32_t
access_of (gcall *mark)
{
  tree access = gimple_call_arg (
      mark, routine_called_by (mark) == routine::load_vptr ? 2 : 1);
  return tree_fits_uhwi_p (access) ? tree_to_uhwi (access) : 0;
}

void
test_class (gcall *mark)
{
  uint32_t access = access_of (mark);
  const char *name = c_getstr (gimple_call_arg (mark, 3));
  tree vptr = gimple_call_arg (mark, 1);
  if (access & CCFI_ACCESS_FAST && name && *name)
    skip_if (
	mark,
	class_test (ccfi_class_hash (name), access >> CCFI_ACCESS_DEPTH_SHIFT),
	vptr, vptr);
}

/* If MARK only keeps tags, return what stands for its result, else null.  */
tree
result_without_tags (gcall *mark)
{
  switch (routine_called_by (mark))
    {
    case routine::resize_count:
      return gimple_call_arg (mark, 1);
    case routine::store:
    case routine::store_method:
    case routine::move:
    case routine::move_object:
    case routine::copy:
    case routine::import_object:
    case routine::loosen:
    case routine::adopt_thread_local:
    case routine::adopt_once:
    case routine::drop:
    case routine::drop_block:
    case routine::zeroed:
    case routine::mapped:
    case routine::unmapping:
    case routine::resizing:
    case routine::resized:
    case routine::remapping:
    case routine::remapped:
    case routine::sorting:
    case routine::sorted:
    case routine::retiring:
    case routine::retired:
    case routine::unbind:
    case routine::unbind_copy:
    case routine::meet_thread_local:
      return integer_zero_node;
    default:
      return NULL_TREE;
    }
}

/* Whether a mark's argument LAYOUT has protected data, or may.  */
bool
lists_data_p (tree layout)
{
  unsigned HOST_WIDE_INT size;
  const char *runs = getbyterep (layout, &size);
  for (ccfi_run run; runs && size >= sizeof run;
       runs += sizeof run, size -= sizeof run)
    {
      memcpy (&run, runs, sizeof run);
      if (!run.count || ccfi_domain_of (run.access) == CCFI_DOMAIN_DATA)
	return run.count;
    }
  return true;
}

/* Whether CALL deals in tags at any level: it is for protected data, of full
   code that was inlined, or to a function of ccfi.h.  */
bool
needs_tags_p (gcall *call)
{
  switch (routine_called_by (call))
    {
    case routine::load_data:
    case routine::store_data:
    case routine::check_bytes:
    case routine::sign_bytes:
    case routine::load_ops:
    case routine::load_function:
    case routine::load_method:
    case routine::export_object:
      return true;
    case routine::move_object:
    case routine::import_object:
      return lists_data_p (
	  gimple_call_arg (call, gimple_call_num_args (call) - 1));
    case routine::load_vptr:
    case routine::require_vptr:
    case routine::require_handler:
      return ccfi_class_of (access_of (call)) < CCFI_CLASS_LOOSE;
    case routine::none:
      return gimple_call_fndecl (call)
	     && startswith (library_name (gimple_call_fndecl (call)).c_str (),
			    "__ccfi_");
    default:
      return false;
    }
}

const pass_data fast_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-fast", PROP_cfg | PROP_ssa);

class fast_pass final : public pointer_pass
{
public:
  fast_pass () : pointer_pass (fast_pass_data)
  {
  }

  unsigned
  execute (function *fn) override
  {
    current_record ().arrays = local_arrays_of (fn);
    bool on_demand = signs_on_demand_p (fn->decl);
    (on_demand ? unit_traits.signs_on_demand : unit_traits.needs_tags) = true;
    bool beside_fast_code = beside_fast_code_p (fn->decl);
    /* Only LTO can bring fast code from another unit into this function.  */
    if (!beside_fast_code && !in_lto_p)
      return 0;

    std::vector<gcall *> calls;
    for_each_statement (fn, [&calls] (gimple *stmt) {
      current_record ().has_fast_code
	  |= !is_gimple_debug (stmt) && fast_at (gimple_location (stmt));
      if (auto *call = dyn_cast<gcall *> (stmt))
	calls.push_back (call);
    });
    if (!beside_fast_code)
      return 0;
    unit_traits.has_fast_code = true;
    free_dominance_info (CDI_DOMINATORS);
    /* Backwards, since a split takes time for each statement that follows.  */
    std::reverse (calls.begin (), calls.end ());
    for (gcall *call : calls)
      {
	unit_traits.needs_tags |= needs_tags_p (call);
	routine which = routine_called_by (call);
	if (which == routine::callable || which == routine::redirect_callable)
	  test_label (call);
	else if (which == routine::load_vptr)
	  test_class (call);
	else if (tree result = result_without_tags (call); result && on_demand)
	  skip_if (call, no_signing_test (), NULL_TREE, result);
      }
    mark_virtual_operands_for_renaming (fn);
    return TODO_update_ssa_only_virtuals;
  }
};

} // namespace

opt_pass *
make_fast_pass ()
{
  return new fast_pass;
}

} // namespace ccfi
