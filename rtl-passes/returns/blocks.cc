/* Walking and reshaping the blocks of the function that is being compiled.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/blocks.h"

/* clang-format off */
#include "cfghooks.h"
#include "emit-rtl.h"
#include "cfgrtl.h"
#include "df.h"
/* clang-format on */

namespace ccfi
{

bool
block_set::add (const_basic_block bb)
{
  bool added = !has (bb);
  m_members[bb->index] = true;
  return added;
}

void
block_set::add_after (basic_block start, const block_set *avoided)
{
  for (std::vector<basic_block> pending = { start }; !pending.empty ();)
    {
      basic_block bb = pending.back ();
      pending.pop_back ();
      if (!(avoided && avoided->has (bb)) && add (bb))
	for (edge onward : bb->succs)
	  pending.push_back (onward->dest);
    }
}

void
block_set::add_before (basic_block start)
{
  for (std::vector<basic_block> pending = { start }; !pending.empty ();)
    {
      basic_block bb = pending.back ();
      pending.pop_back ();
      if (add (bb))
	for (edge back : bb->preds)
	  pending.push_back (back->src);
    }
}

block_set
returning_blocks ()
{
  block_set blocks;
  blocks.add_before (EXIT_BLOCK_PTR_FOR_FN (cfun));
  return blocks;
}

HARD_REG_SET
live_before (rtx_insn *insn)
{
  auto_bitmap live;
  basic_block bb = BLOCK_FOR_INSN (insn);
  bitmap_copy (live, df_get_live_out (bb));
  df_simulate_initialize_backwards (bb, live);
  for (rtx_insn *later = BB_END (bb); later != PREV_INSN (insn);
       later = PREV_INSN (later))
    df_simulate_one_insn_backwards (bb, later, live);
  HARD_REG_SET registers;
  REG_SET_TO_HARD_REG_SET (registers, live);
  return registers;
}

basic_block
split_before (rtx_insn *insn)
{
  return split_block (BLOCK_FOR_INSN (insn), PREV_INSN (insn))->dest;
}

void
jump_if (rtx_code condition, basic_block from, basic_block to,
	 profile_probability likelihood)
{
  edge onward = single_succ_edge (from);
  rtx_code_label *label = block_label (to);
  rtx test = gen_rtx_fmt_ee (condition, VOIDmode,
			     gen_rtx_REG (CCZmode, FLAGS_REG), const0_rtx);
  rtx_jump_insn *jump = emit_jump_insn_after (
      gen_rtx_SET (pc_rtx, gen_rtx_IF_THEN_ELSE (
			       VOIDmode, test,
			       gen_rtx_LABEL_REF (VOIDmode, label), pc_rtx)),
      BB_END (from));
  jump->set_jump_target (label);
  LABEL_NUSES (label)++;

  make_edge (from, to, 0)->probability = likelihood;
  onward->probability = likelihood.invert ();
  onward->dest->count = onward->count ();
  update_br_prob_note (from);
}

void
skip_if_zero (rtx_insn *test, rtx_insn *last, profile_probability likelihood)
{
  basic_block rest = split_block (BLOCK_FOR_INSN (last), last)->dest;
  basic_block bb = BLOCK_FOR_INSN (test);
  split_block (bb, test);
  jump_if (EQ, bb, rest, likelihood);
}

} // namespace ccfi
