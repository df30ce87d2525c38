/* "ccfi-clobbers" notes which registers a function leaves alone.  A caller in
   the same file can then keep its return address in one, as a leaf does.

     without:  call *sign                with:  mov (%rsp), %r10
	       ...                              ...
	       call helper                      call helper
	       ...                              ...
	       call *check                      cmp %r10, (%rsp)

   GCC's own -fipa-ra gives up on a function that may call abort, and trusts
   any asm.  The pass runs before "alignments", after the last that may take
   another register.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/clobbers.h"

#include "plugin/passes.h"
#include "rtl-passes/returns/blocks.h"
#include "rtl-passes/returns/frame.h"

/* clang-format off */
#include "emit-rtl.h"
#include "df.h"
#include "expr.h"
#include "regs.h"
#include "function-abi.h"
#include "varasm.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* By DECL_UID, for the functions that have been compiled.  */
std::map<unsigned, HARD_REG_SET> changed_in;

/* Whether BB ends in an asm that does not come back.  That may still jump to
   the caller, as a hand-made trampoline does.  */
bool
leaves_by_asm_p (basic_block bb)
{
  rtx_insn *last = BB_END (bb);
  if (!NONDEBUG_INSN_P (last))
    last = prev_nonnote_nondebug_insn_bb (last);
  return EDGE_COUNT (bb->succs) == 0 && last && NONJUMP_INSN_P (last)
	 && extract_asm_operands (PATTERN (last));
}

const pass_data clobbers_pass_data
    = describe_pass (RTL_PASS, "ccfi-clobbers", PROP_rtl);

class clobbers_pass final : public rtl_opt_pass
{
public:
  clobbers_pass () : rtl_opt_pass (clobbers_pass_data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return flag_ipa_ra && has_tag_slot_p () && !has_hidden_calls_p ()
	   && !lookup_attribute ("noipa", DECL_ATTRIBUTES (fn->decl));
  }

  unsigned
  execute (function *fn) override
  {
    block_set returning = returning_blocks ();
    HARD_REG_SET changed;
    CLEAR_HARD_REG_SET (changed);
    basic_block bb;
    rtx_insn *insn;
    FOR_EACH_BB_FN (bb, fn)
      if (leaves_by_asm_p (bb))
	return 0;
    FOR_EACH_BB_FN (bb, fn)
      FOR_BB_INSNS (bb, insn)
	if (returning.has (bb) && NONDEBUG_INSN_P (insn))
	  {
	    HARD_REG_SET written;
	    find_all_hard_reg_sets (insn, &written, false);
	    changed |= written;
	    if (CALL_P (insn))
	      changed |= changed_by (insn);
	    if (hard_reg_set_empty_p (~changed))
	      return 0;
	  }
    changed_in[DECL_UID (fn->decl)] = changed;
    return 0;
  }
};

} // namespace

HARD_REG_SET
changed_by (const rtx_insn *call)
{
  HARD_REG_SET none;
  CLEAR_HARD_REG_SET (none);
  /* GCC describes vzeroupper as a call.  It keeps what we use.  */
  if (insn_callee_abi (call).id () == ABI_VZEROUPPER)
    return none;

  /* We know only the callee's paths that return.  Control may also come back
     by the unwinder, or by a jump from one of the others.  */
  tree callee = flag_ipa_ra ? get_call_fndecl (call) : NULL_TREE;
  cgraph_node *node = callee ? cgraph_node::get (callee) : nullptr;
  if (!node || !decl_binds_to_current_def_p (callee)
      || can_throw_internal (call) || cfun->has_nonlocal_label
      || cfun->calls_setjmp)
    return ~none;
  /* An ifunc is an alias of its resolver, and is not "available".  */
  availability body;
  node = node->ultimate_alias_target (&body);
  auto found = body >= AVAIL_AVAILABLE
		   ? changed_in.find (DECL_UID (node->decl))
		   : changed_in.end ();
  return found == changed_in.end () ? ~none : found->second;
}

void
keep_across (rtx_insn *call, unsigned regno)
{
  use_reg (&CALL_INSN_FUNCTION_USAGE (call), gen_rtx_REG (DImode, regno));
  df_insn_rescan (call);
}

opt_pass *
make_clobbers_pass ()
{
  return new clobbers_pass;
}

} // namespace ccfi
