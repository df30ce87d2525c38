/* "ccfi-return" protects return addresses and saved frame pointers.

     before:               after:                       a leaf, after:
			     movq (%rsp), %xmm15          movq (%rsp), %r11
			     call *sign
       <prologue>            <prologue>
			     movq %xmm14, tag
       <body>                <body>                       <body>
			     movq tag, %xmm15
       <epilogue>            <epilogue>                   cmpq %r11, (%rsp)
			     call *check                  <fail if not equal>
       ret                   ret                          ret

   That is abi=sysv; abi=pinned has its AES rounds in place of the calls.

   It runs right after "pro_and_epilogue": prologues and epilogues exist,
   shrink-wrapping has placed them, and nothing has been scheduled into them
   yet.  Outside them rsp points at the return slot, so alloca, realigned
   stacks and the red zone need no care, and the unwind tables stay exact.
   An exit that shrink-wrapping left without a frame is treated as a leaf.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/passes.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/frame.h"

/* clang-format off */
#include "emit-rtl.h"
#include "cfgrtl.h"
#include "df.h"
#include "regs.h"
#include "function-abi.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* The registers that hold copies, each INVALID_REGNUM if there is none.  */
struct copies
{
  unsigned return_address = INVALID_REGNUM;
  unsigned frame_pointer = INVALID_REGNUM;
};

void
live_before (rtx_insn *insn, bitmap live)
{
  basic_block bb = BLOCK_FOR_INSN (insn);
  bitmap_copy (live, df_get_live_out (bb));
  df_simulate_initialize_backwards (bb, live);
  for (rtx_insn *later = BB_END (bb); later != PREV_INSN (insn);
       later = PREV_INSN (later))
    df_simulate_one_insn_backwards (bb, later, live);
}

std::vector<rtx_insn *>
find_exits ()
{
  std::vector<rtx_insn *> exits;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (exit_p (insn))
      exits.push_back (insn);
  return exits;
}

bool
note_p (const rtx_insn *insn, insn_note kind)
{
  return NOTE_P (insn) && NOTE_KIND (insn) == kind;
}

/* Return where EXIT's epilogue starts.  An empty one may have left no note. */
rtx_insn *
epilogue_of (rtx_insn *exit)
{
  basic_block bb = BLOCK_FOR_INSN (exit);
  for (rtx_insn *insn = exit; insn != BB_HEAD (bb); insn = PREV_INSN (insn))
    if (note_p (insn, NOTE_INSN_EPILOGUE_BEG))
      return insn;
  for (rtx_insn *insn = exit; insn != BB_HEAD (bb); insn = PREV_INSN (insn))
    gcc_assert (insn == exit || !epilogue_contains (insn));
  return exit;
}

/* Add to BLOCKS all that can be reached from START.  */
void
collect_reachable (basic_block start, bitmap blocks)
{
  for (std::vector<basic_block> pending = { start }; !pending.empty ();)
    {
      basic_block bb = pending.back ();
      pending.pop_back ();
      if (bitmap_set_bit (blocks, bb->index))
	for (edge onward : bb->succs)
	  pending.push_back (onward->dest);
    }
}

/* Find free registers for all that a leaf must copy.  */
bool
choose_leaf_copies (copies &chosen)
{
  if (calls_out_p ())
    return false;
  HARD_REG_SET used = used_registers ();
  std::vector<unsigned> free;
  for (unsigned regno : spare_registers ())
    if (!TEST_HARD_REG_BIT (used, regno)
	&& !bitmap_bit_p (df->exit_block_uses, static_cast<int> (regno)))
      free.push_back (regno);

  bool saves_rbp = TEST_HARD_REG_BIT (used, BP_REG);
  if (free.size () < (saves_rbp ? 2U : 1U))
    return false;
  chosen.return_address = free[0];
  if (saves_rbp)
    chosen.frame_pointer = free[1];
  return true;
}

void
emit_copies (const copies &held)
{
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
}

/* The frame pointer's copy is the later choice, so it is the one that may be
   a vector register; by its turn the other copy is free as a scratch.  */
void
emit_comparisons (const copies &held, const_bitmap live)
{
  assembly ()
      .require_equal (held.return_address, operand (return_slot), live)
      .emit ();
  if (held.frame_pointer != INVALID_REGNUM)
    assembly ()
	.require_equal (held.frame_pointer, operand (BP_REG), live)
	.emit ();
}

/* Return the block of the prologue.  */
basic_block
sign_around_prologue ()
{
  rtx_insn *end = get_insns ();
  while (!note_p (end, NOTE_INSN_PROLOGUE_END))
    end = NEXT_INSN (end);
  rtx_insn *start = end;
  for (rtx_insn *insn = end; insn != BB_HEAD (BLOCK_FOR_INSN (end));
       insn = PREV_INSN (insn))
    if (INSN_P (insn) && prologue_contains (insn))
      start = insn;

  auto_bitmap live;
  live_before (start, live);
  const return_abi &abi = selected_abi ();
  emit_insn_before (
      sequence_of (prologue_location, [&] { abi.emit_sign (live); }), start);
  emit_insn_before (sequence_of (prologue_location,
				 [&] { abi.emit_save_tag (tag_slot ()); }),
		    end);
  return BLOCK_FOR_INSN (end);
}

/* Check before EXIT: by the tag if SIGNED_P, else against the copies in
   HELD.  */
void
check_before_exit (rtx_insn *exit, const copies &held, bool signed_p)
{
  auto_bitmap live;
  live_before (exit, live);
  const return_abi &abi = selected_abi ();
  location_t location = INSN_LOCATION (exit);
  rtx_insn *epilogue = signed_p ? epilogue_of (exit) : nullptr;

  if (epilogue)
    emit_insn_before (
	sequence_of (location, [&] { abi.emit_fetch_tag (tag_slot ()); }),
	epilogue);
  emit_insn_before (sequence_of (location,
				 [&] {
				   emit_unwind_restores ();
				   if (epilogue)
				     abi.emit_check (live);
				   else
				     emit_comparisons (held, live);
				 }),
		    exit);
  if (dump_file)
    fprintf (dump_file, "exit %d: checked against %s\n", INSN_UID (exit),
	     epilogue ? "its tag" : "a copy");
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
  execute (function *fn) override
  {
    restore_shrink_wrapping ();
    std::vector<rtx_insn *> exits = find_exits ();
    if (exits.empty ())
      return 0;
    df_analyze ();

    copies held;
    auto_bitmap signed_blocks;
    if (!choose_leaf_copies (held))
      {
	held.return_address = selected_abi ().carrier ();
	collect_reachable (sign_around_prologue (), signed_blocks);
      }
    for (rtx_insn *exit : exits)
      check_before_exit (
	  exit, held,
	  bitmap_bit_p (signed_blocks, BLOCK_FOR_INSN (exit)->index));

    /* On the edge, since the first block may be the head of a loop.  */
    insert_insn_on_edge (
	sequence_of (prologue_location, [&] { emit_copies (held); }),
	single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (fn)));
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
