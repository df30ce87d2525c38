/* Choosing the paths on which a return address is signed.  Most invocations of
   a function that has calls make none, and those need no MAC.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/late-signing.h"

#include "plugin/return-abi.h"
#include "rtl-passes/light-calls.h"
#include "rtl-passes/returns/clobbers.h"
#include "rtl-passes/returns/frame.h"

/* clang-format off */
#include "emit-rtl.h"
#include "df.h"
#include "predict.h"
#include "regs.h"
#include "function-abi.h"
/* clang-format on */

namespace ccfi
{
namespace
{

bool
reserved_p (unsigned regno)
{
  return regno == selected_abi ().keeper ()
	 || selected_abi ().claims_register_p (regno);
}

/* Whether INSN may destroy the keeper, or moves rsp from where the sites
   expect it.  */
bool
needs_tag_p (rtx_insn *insn)
{
  df_ref ref;
  FOR_EACH_INSN_USE (ref, insn)
    if (reserved_p (DF_REF_REGNO (ref)))
      return true;
  if (CALL_P (insn))
    return !SIBLING_CALL_P (insn) && !light_call_p (insn)
	   && TEST_HARD_REG_BIT (changed_by (insn), selected_abi ().keeper ());
  FOR_EACH_INSN_DEF (ref, insn)
    if (reserved_p (DF_REF_REGNO (ref))
	|| (DF_REF_REGNO (ref) == SP_REG
	    && !prologue_epilogue_contains (insn)))
      return true;
  return can_throw_internal (insn);
}

bool
needs_tag_p (basic_block bb)
{
  for (unsigned regno = FIRST_SSE_REG; regno <= LAST_REX_SSE_REG; regno++)
    if (!fixed_regs[regno] && reserved_p (regno)
	&& REGNO_REG_SET_P (df_get_live_in (bb), regno))
      return true;
  rtx_insn *insn;
  FOR_BB_INSNS (bb, insn)
    if (NONDEBUG_INSN_P (insn) && needs_tag_p (insn))
      return true;
  return false;
}

/* Whether a site can go on PATH.  */
bool
fit_for_site_p (edge path)
{
  bitmap live = df_get_live_in (path->dest);
  return !(path->flags & EDGE_COMPLEX) && !REGNO_REG_SET_P (live, R10_REG)
	 && !REGNO_REG_SET_P (live, FLAGS_REG);
}

class planner
{
public:
  explicit planner (basic_block prologue);

  /* With SIGN_ONCE no path leaves the signed blocks and comes back.  */
  bool try_plan (bool sign_once, signing_plan &plan);

private:
  bool must_be_signed_p (basic_block bb) const;
  void close (bool sign_once);
  void list_edges (signing_plan &plan) const;
  bool spares_a_framed_exit_p () const;

  basic_block m_prologue;
  block_set m_returning = returning_blocks ();
  block_set m_framed;
  block_set m_signed;
  std::vector<basic_block> m_blocks;
};

planner::planner (basic_block prologue) : m_prologue (prologue)
{
  m_framed.add_after (prologue);
  basic_block bb;
  FOR_EACH_BB_REVERSE_FN (bb, cfun)
    if (m_returning.has (bb))
      {
	m_blocks.push_back (bb);
	if (needs_tag_p (bb))
	  m_signed.add (bb);
      }
}

bool
planner::must_be_signed_p (basic_block bb) const
{
  for (edge back : bb->preds)
    if (back->flags & EDGE_COMPLEX && m_signed.has (back->src))
      return true;
  /* To sign before paths part takes fewer sites.  */
  bool inevitable = m_framed.has (bb);
  for (edge onward : bb->succs)
    if (!m_signed.has (onward->dest))
      inevitable &= !m_returning.has (onward->dest);
    else if (!fit_for_site_p (onward))
      return true;
  return inevitable;
}

void
planner::close (bool sign_once)
{
  for (bool changed = true; changed;)
    {
      block_set unsigned_paths, after, before;
      unsigned_paths.add_after (ENTRY_BLOCK_PTR_FOR_FN (cfun), &m_signed);
      for (basic_block bb : m_blocks)
	if (sign_once && m_signed.has (bb))
	  {
	    after.add_after (bb);
	    before.add_before (bb);
	  }
      changed = false;
      for (basic_block bb : m_blocks)
	if (!m_signed.has (bb)
	    && (!unsigned_paths.has (bb) || (after.has (bb) && before.has (bb))
		|| must_be_signed_p (bb)))
	  changed |= m_signed.add (bb);
    }
}

void
planner::list_edges (signing_plan &plan) const
{
  plan = { m_signed, {}, {}, {} };
  for (basic_block bb : m_blocks)
    for (edge onward : bb->succs)
      if (m_signed.has (bb) && !m_signed.has (onward->dest)
	  && m_returning.has (onward->dest)
	  && onward->dest != EXIT_BLOCK_PTR_FOR_FN (cfun))
	{
	  plan.resumptions.push_back (onward);
	  plan.after_signed.add_after (onward->dest, &m_signed);
	}

  for (basic_block bb : m_blocks)
    {
      std::vector<signing_site> entries;
      bool conditional = false;
      for (edge back : bb->preds)
	if (m_signed.has (bb) && !m_signed.has (back->src))
	  {
	    entries.push_back ({ bb, back, plan.after_signed.has (back->src),
				 live_before (BB_HEAD (bb)) });
	    conditional |= entries.back ().conditional;
	  }
      if (!entries.empty () && entries.size () == EDGE_COUNT (bb->preds))
	plan.sites.push_back ({ bb, nullptr, conditional, entries[0].live });
      else
	plan.sites.insert (plan.sites.end (), entries.begin (),
			   entries.end ());
    }
}

/* Shrink-wrapping has seen to the exits that have no frame.  GCC's guesses at
   how often a path is taken are too poor to ask for more.  */
bool
planner::spares_a_framed_exit_p () const
{
  for (edge last : EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    if (m_framed.has (last->src) && !m_signed.has (last->src))
      return true;
  return false;
}

bool
planner::try_plan (bool sign_once, signing_plan &plan)
{
  close (sign_once);
  auto lacks_frame = [this] (basic_block bb) {
    return m_signed.has (bb) && (bb == m_prologue || !m_framed.has (bb));
  };
  if (!spares_a_framed_exit_p ()
      || std::any_of (m_blocks.begin (), m_blocks.end (), lacks_frame))
    return false;
  list_edges (plan);
  if (dump_file)
    fprintf (dump_file, "signing late would take %zu sites\n",
	     plan.sites.size ());
  size_t most_sites = optimize_function_for_speed_p (cfun)
			  ? selected_abi ().most_signing_sites ()
			  : 0;
  return plan.sites.size () <= most_sites;
}

/* Whether the sites could find the return slot, and run at no great cost.  */
bool
suitable_function_p ()
{
  /* The planner may take quadratic time.  */
  const int most_blocks = 500;
  if (!optimize || !can_sign_inside_p () || cfun->has_nonlocal_label
      || cfun->calls_alloca || fixed_regs[selected_abi ().keeper ()]
      || n_basic_blocks_for_fn (cfun) > most_blocks)
    return false;
  /* SSE instructions are slow while the upper halves are in use.  */
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (CALL_P (insn) && insn_callee_abi (insn).id () == ABI_VZEROUPPER)
      return false;
  return true;
}

} // namespace

bool
plan_late_signing (basic_block prologue, signing_plan &plan)
{
  if (!suitable_function_p ())
    return false;
  planner choices (prologue);
  return choices.try_plan (false, plan) || choices.try_plan (true, plan);
}

} // namespace ccfi
