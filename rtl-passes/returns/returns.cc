/* "ccfi-return" protects return addresses and saved frame pointers.

     before:        a leaf:             any other:
		    movq (%rsp), %r11   movq (%rsp), %xmm15
					call *sign
     <prologue>     <prologue>          <prologue>
					movq %xmm14, tag
     <body>         <body>              <body>
					movq tag, %r9
     <epilogue>     <epilogue>          <epilogue>
		    cmpq %r11, (%rsp)   call *check
		    jne fail
     ret            ret                 ret

   A function that calls only on some paths starts as a leaf, with its copy in
   xmm11, and signs that where a path reaches its first call.

   One that leaves rbp alone has a cheaper tag; see plain-tags.cc.

   That is abi=sysv; abi=pinned has its AES rounds in place of the calls, and
   the fast level an exclusive or.

   It runs right after "pro_and_epilogue": prologues and epilogues exist,
   shrink-wrapping has placed them, and nothing has been scheduled into them
   yet.  Outside them rsp points at the return slot, so alloca, realigned
   stacks and the red zone need no care, and the unwind tables stay exact.
   An exit that shrink-wrapping left without a frame is treated as a leaf.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-changes.h"
#include "plugin/passes.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/counting.h"
#include "rtl-passes/light-calls.h"
#include "rtl-passes/returns/clobbers.h"
#include "rtl-passes/returns/exits.h"
#include "rtl-passes/returns/frame.h"
#include "rtl-passes/returns/late-signing.h"
#include "rtl-passes/returns/masks.h"
#include "rtl-passes/returns/plain-tags.h"

/* clang-format off */
#include "cfghooks.h"
#include "emit-rtl.h"
#include "cfgrtl.h"
#include "df.h"
#include "regs.h"
#include "function-abi.h"
#include "debug.h"
/* clang-format on */

namespace ccfi
{
namespace
{

struct prologue
{
  prologue ();

  basic_block
  block () const
  {
    return BLOCK_FOR_INSN (end);
  }

  rtx_insn *start;
  rtx_insn *end;
};

prologue::prologue () : end (get_insns ())
{
  while (!note_p (end, NOTE_INSN_PROLOGUE_END))
    end = NEXT_INSN (end);
  start = end;
  for (rtx_insn *insn = end; insn != BB_HEAD (block ());
       insn = PREV_INSN (insn))
    if (INSN_P (insn) && prologue_contains (insn))
      start = insn;
}

/* Return the calls, in the blocks that lead to an exit, that come back.  */
std::vector<rtx_insn *>
returning_calls ()
{
  block_set returning = returning_blocks ();
  std::vector<rtx_insn *> calls;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (CALL_P (insn) && !SIBLING_CALL_P (insn)
	&& returning.has (BLOCK_FOR_INSN (insn)))
      calls.push_back (insn);
  return calls;
}

HARD_REG_SET
changed_by_light_call ()
{
  HARD_REG_SET changed;
  SET_HARD_REG_SET (changed);
  CLEAR_HARD_REG_BIT (changed, selected_abi ().keeper ());
  return changed;
}

/* Find registers that nothing changes for all that a leaf must copy.  */
bool
choose_leaf_copies (const std::vector<rtx_insn *> &calls, copies &chosen)
{
  if (has_hidden_calls_p ())
    return false;
  HARD_REG_SET used = used_registers ();
  bool saves_rbp = TEST_HARD_REG_BIT (used, BP_REG) && !fast_p (cfun->decl);
  for (rtx_insn *call : calls)
    used |= fast_p (cfun->decl) && light_call_p (call)
		? changed_by_light_call ()
		: changed_by (call);

  std::vector<unsigned> free;
  for (unsigned regno : spare_registers ())
    if (!TEST_HARD_REG_BIT (used, regno)
	&& !bitmap_bit_p (df->exit_block_uses, static_cast<int> (regno)))
      free.push_back (regno);
  if (free.size () < (saves_rbp ? 2U : 1U))
    return false;
  chosen.return_address = free[0];
  if (saves_rbp)
    chosen.frame_pointer = free[1];
  return true;
}

/* On the edge, since the first block may be the head of a loop.  */
void
copy_at_entry (const copies &held)
{
  auto emit = [&held] {
    assembly ()
	.move (operand (return_slot), operand (held.return_address))
	.sets (held.return_address)
	.emit ();
    if (held.frame_pointer != INVALID_REGNUM)
      assembly ()
	  .move (operand (BP_REG), operand (held.frame_pointer))
	  .reads (BP_REG)
	  .sets (held.frame_pointer)
	  .emit ();
  };
  insert_insn_on_edge (sequence_of (prologue_location, emit),
		       single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
}

bool
protect_as_leaf (std::vector<function_exit> &exits)
{
  copies held;
  std::vector<rtx_insn *> calls = returning_calls ();
  if (!choose_leaf_copies (calls, held))
    return false;
  for (rtx_insn *call : calls)
    for (unsigned regno : { held.return_address, held.frame_pointer })
      if (regno != INVALID_REGNUM)
	keep_across (call, regno);
  for (function_exit &exit : exits)
    exit.compare_with (held);
  copy_at_entry (held);
  return true;
}

void
sign_late (const signing_site &site, bool plain)
{
  const HARD_REG_SET &live = site.live;
  const return_abi &abi = selected_abi ();
  basic_block bb = site.path ? split_edge (site.path) : site.block;
  rtx_insn *test = bb_note (bb);
  if (site.conditional)
    test = insert_after (test, UNKNOWN_LOCATION, [&] {
      assembly ().test_zero (abi.keeper (), live).emit ();
    });
  auto sign = [&] {
    emit_return_count ();
    abi.emit_late_sign (return_slot_in_frame (), live);
    abi.emit_save_tag (tag_slot ());
  };
  rtx_insn *last
      = plain ? sign_plainly (test, address_source::keeper, UNKNOWN_LOCATION)
	      : insert_after (test, UNKNOWN_LOCATION, sign);
  if (site.conditional)
    skip_if_zero (test, last, profile_probability::even ());
}

bool
protect_by_paths (std::vector<function_exit> &exits)
{
  prologue frame;
  signing_plan plan;
  if (!std::all_of (
	  exits.begin (), exits.end (),
	  [] (const function_exit &exit) { return exit.has_scratch_p (); })
      || !plan_late_signing (frame.block (), plan))
    return false;

  const return_abi &abi = selected_abi ();
  copies held = { abi.keeper () };
  for (rtx_insn *call : returning_calls ())
    if (!plan.signed_blocks.has (BLOCK_FOR_INSN (call)))
      keep_across (call, held.return_address);
  bool saves_rbp = TEST_HARD_REG_BIT (used_registers (), BP_REG);
  HARD_REG_SET live;
  CLEAR_HARD_REG_SET (live);
  for (const signing_site &site : plan.sites)
    live |= site.live;
  bool plain = choose_plain_tag (live, exits);
  if (saves_rbp || (!plan.sites.empty () && !plain))
    emit_insn_before (
	sequence_of (prologue_location, [&] { abi.emit_keep_rbp (); }),
	frame.start);

  block_set framed;
  framed.add_after (frame.block ());
  for (edge path : plan.resumptions)
    insert_insn_on_edge (
	sequence_of (UNKNOWN_LOCATION,
		     [&] { assembly ().clear (abi.keeper ()).emit (); }),
	path);
  for (function_exit &exit : exits)
    {
      basic_block bb = exit.block ();
      held.rbp_above = saves_rbp && framed.has (bb);
      if (plan.signed_blocks.has (bb))
	exit.check_tag ();
      else if (plan.after_signed.has (bb))
	exit.compare_or_check (held);
      else
	exit.compare_with (held);
    }
  for (const signing_site &site : plan.sites)
    sign_late (site, plain);
  copy_at_entry (held);
  return true;
}

void
sign_around (const prologue &frame)
{
  const return_abi &abi = selected_abi ();
  HARD_REG_SET live = live_before (frame.start);
  auto sign = [&] {
    emit_return_count ();
    abi.emit_sign (live);
  };
  emit_insn_before (sequence_of (prologue_location, sign), frame.start);
  emit_insn_before (sequence_of (prologue_location,
				 [&] { abi.emit_save_tag (tag_slot ()); }),
		    frame.end);
}

/* Whether the function starts with its prologue, which leaves r10 and r11 to
   us.  A nested one is given r10, and the probes of a large frame take r11. */
bool
can_sign_first_p (const prologue &frame)
{
  HARD_REG_SET busy = live_before (frame.start);
  for (rtx_insn *insn = frame.start; insn != frame.end;
       insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      note_registers_of (insn, busy);
  return !crtl->shrink_wrapped && single_pred_p (frame.block ())
	 && single_pred (frame.block ()) == ENTRY_BLOCK_PTR_FOR_FN (cfun)
	 && scratch_p (R10_REG, busy) && scratch_p (R11_REG, busy);
}

void
protect_by_tag (std::vector<function_exit> &exits)
{
  prologue frame;
  block_set framed;
  framed.add_after (frame.block ());

  bool plain = choose_plain_tag (live_before (frame.end), exits);
  bool first = plain && can_sign_first_p (frame);
  if (!plain)
    sign_around (frame);

  copies held = { selected_abi ().carrier () };
  for (function_exit &exit : exits)
    if (framed.has (exit.block ()))
      exit.check_tag ();
    else
      exit.compare_with (held);
  if (first)
    {
      emit_insn_before (sequence_of (prologue_location, emit_plain_tag_save),
			frame.end);
      sign_plainly (bb_note (frame.block ()), address_source::slot,
		    prologue_location);
      return;
    }
  if (plain)
    sign_plainly (frame.end, address_source::carrier, prologue_location);
  copy_at_entry (held);
}

/* The rare function that has no room for the fast level's instructions gets a
   tag.  */
bool
protect_by_mask (std::vector<function_exit> &exits)
{
  auto has_room = [] (const function_exit &exit) {
    return exit.spare_register () != INVALID_REGNUM;
  };
  if (!fast_p (cfun->decl) || !near_p (tag_slot ())
      || !std::all_of (exits.begin (), exits.end (), has_room))
    return false;

  prologue frame;
  block_set framed;
  framed.add_after (frame.block ());
  bool first = can_sign_first_p (frame);
  HARD_REG_SET live = live_before (frame.start);
  auto mask
      = [&] { first ? emit_mask_in_r11 () : emit_mask_in_carrier (live); };
  emit_insn_before (sequence_of (prologue_location, mask), frame.start);
  emit_insn_before (sequence_of (prologue_location, first ? emit_plain_tag_save
							  : emit_carrier_save),
		    frame.end);

  copies held = { selected_abi ().carrier () };
  for (function_exit &exit : exits)
    if (framed.has (exit.block ()))
      exit.compare_with_masked_copy ();
    else
      exit.compare_with (held);
  if (!first)
    copy_at_entry (held);
  return true;
}

/* Without optimisation, a debugger takes a function that does not start by
   making a frame to have no prologue, and stops there before its arguments are
   in place.  So make one, and leave it again.  */
void
show_prologue_to_debuggers ()
{
  assembly code;
  auto step = [&code] (const char *instruction, const char *unwinding) {
    code.line (instruction);
    if (dwarf2out_do_cfi_asm ())
      code.line (unwinding);
  };
  step ("pushq\t%%rbp", ".cfi_adjust_cfa_offset 8");
  step ("movq\t%%rsp, %%rbp", ".cfi_rel_offset 6, 0");
  step ("popq\t%%rbp", ".cfi_adjust_cfa_offset -8; .cfi_restore 6");
  insert_insn_on_edge (
      sequence_of (prologue_location, [&code] { code.emit (); }),
      single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
}

const pass_data return_pass_data
    = describe_pass (RTL_PASS, "ccfi-return", PROP_rtl);

class return_pass final : public rtl_opt_pass
{
public:
  return_pass () : rtl_opt_pass (return_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return has_tag_slot_p ();
  }

  unsigned
  execute (function *) override
  {
    resume_shrink_wrapping ();
    release_rbp ();
    df_analyze ();
    std::vector<function_exit> exits = find_exits ();
    if (exits.empty ())
      return 0;
    if (!optimize && frame_pointer_needed)
      show_prologue_to_debuggers ();
    if (!protect_as_leaf (exits) && !protect_by_mask (exits)
	&& !protect_by_paths (exits))
      protect_by_tag (exits);
    commit_edge_insertions ();
    df_analyze ();
    return 0;
  }
};

} // namespace

opt_pass *
make_return_pass ()
{
  return new return_pass;
}

} // namespace ccfi
