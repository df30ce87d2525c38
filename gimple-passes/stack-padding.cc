/* "ccfi-pad" moves the frames of a function's callees by a random distance, so
   that a pointer and its tag from one call seldom fit the next.

     before:  g ();         after:  size = __ccfi_stack_padding ();
				    room = alloca (size);
				    asm volatile ("" : : "r" (room));
				    g ();

   It runs just before "optimized".  Inlining has then settled which functions
   are leaves, tail calls are chosen, and "expand" is still there to fit the
   alloca to stack probes, realignment and nonlocal gotos.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/builder.h"
#include "plugin/passes.h"

#include "builtins.h"

namespace ccfi
{
namespace
{

/* Whether STMT will put a frame of the program's below the current one.  */
bool
nested_call_p (gimple *stmt)
{
  auto *call = dyn_cast<gcall *> (stmt);
  return call && !gimple_call_internal_p (call)
	 && routine_called_by (call) == routine::none
	 && !is_inexpensive_builtin (gimple_call_fndecl (call));
}

gimple_seq
padding (location_t location)
{
  gcall *draw = gimple_build_call (routine_decl (routine::stack_padding), 0);
  gimple_call_set_lhs (draw, make_ssa_name (size_type_node));
  gcall *allocate = gimple_build_call (builtin_decl_explicit (BUILT_IN_ALLOCA),
				       1, gimple_call_lhs (draw));
  gimple_call_set_lhs (allocate, make_ssa_name (ptr_type_node));

  gasm *keep = volatile_asm ("", gimple_call_lhs (allocate));

  gimple_seq statements = nullptr;
  for (gimple *stmt : std::initializer_list<gimple *>{ draw, allocate, keep })
    {
      gimple_set_location (stmt, location);
      gimple_seq_add_stmt_without_update (&statements, stmt);
    }
  return statements;
}

const pass_data padding_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-pad", PROP_cfg | PROP_ssa);

class padding_pass final : public gimple_opt_pass
{
public:
  padding_pass () : gimple_opt_pass (padding_pass_data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return !seen_error () && pads_stack_p (fn->decl)
	   && !lookup_attribute ("naked", DECL_ATTRIBUTES (fn->decl))
	   && !keeps_all_registers_p (fn);
  }

  unsigned
  execute (function *fn) override
  {
    bool leaf = true;
    for_each_statement (
	fn, [&leaf] (gimple *stmt) { leaf = leaf && !nested_call_p (stmt); });
    if (leaf)
      return 0;

    gsi_insert_seq_on_edge_immediate (
	single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)),
	padding (DECL_SOURCE_LOCATION (fn->decl)));
    fn->calls_alloca = true;
    mark_virtual_operands_for_renaming (fn);
    return TODO_update_ssa_only_virtuals;
  }
};

} // namespace

opt_pass *
make_padding_pass ()
{
  return new padding_pass;
}

} // namespace ccfi
