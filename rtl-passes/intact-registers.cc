/* Following values through the registers of a finished function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/intact-registers.h"

#include "plugin/inline-tests.h"
#include "rtl-passes/light-calls.h"

/* clang-format off */
#include "emit-rtl.h"
#include "regs.h"
#include "function-abi.h"
#include "rtl-iter.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Whether SOURCE is a symbol, or its entry in the GOT.  */
bool
address_p (rtx source)
{
  return GET_MODE (source) == DImode
	 && (SYMBOL_REF_P (source)
	     || (MEM_P (source) && MEM_READONLY_P (source)
		 && CONSTANT_P (XEXP (source, 0))));
}

/* Return the register that INSN checks inline, or null.  Where that check
   fails, a call to the runtime follows.  */
rtx
tested_by (const rtx_insn *insn)
{
  rtx body = JUMP_P (insn) ? extract_asm_operands (PATTERN (insn)) : NULL_RTX;
  return body && inline_test_p (ASM_OPERANDS_TEMPLATE (body))
		 && ASM_OPERANDS_INPUT_LENGTH (body)
	     ? ASM_OPERANDS_INPUT (body, 0)
	     : NULL_RTX;
}

} // namespace

bool
intact_registers::determine_p (const_rtx value) const
{
  subrtx_iterator::array_type storage;
  FOR_EACH_SUBRTX (part, storage, value, NONCONST)
    if (REG_P (*part) && !has (REGNO (*part)))
      return false;
  return true;
}

rtx
intact_registers::address_in (unsigned regno) const
{
  auto found = m_addresses.find (regno);
  return found == m_addresses.end () ? NULL_RTX : found->second;
}

void
intact_registers::forget_addresses (const_hard_reg_set changed)
{
  for (auto at = m_addresses.begin (); at != m_addresses.end ();)
    at = TEST_HARD_REG_BIT (changed, at->first) ? m_addresses.erase (at)
						: std::next (at);
}

void
intact_registers::step (rtx_insn *insn)
{
  if (CALL_P (insn) && insn_callee_abi (insn).id () != ABI_VZEROUPPER)
    {
      HARD_REG_SET changed = insn_callee_abi (insn).full_reg_clobbers ();
      forget_addresses (changed);
      routine which = routine_of (insn);
      if (saves_no_register_p (which))
	{
	  m_set &= ~changed;
	  return;
	}
      /* A redirection may hand its argument back with no check.  */
      bool checked = which != routine::redirect || has (AX_REG);
      CLEAR_HARD_REG_SET (m_set);
      if (checked)
	SET_HARD_REG_BIT (m_set, AX_REG);
      return;
    }

  /* A condition only chooses between its two values.  */
  rtx set = single_set (insn);
  rtx source = set && REG_P (SET_DEST (set)) ? SET_SRC (set) : NULL_RTX;
  bool intact = source
		&& (GET_CODE (source) == IF_THEN_ELSE
			? determine_p (XEXP (source, 1))
			      && determine_p (XEXP (source, 2))
			: determine_p (source));
  if (source && REG_P (source) && GET_MODE (source) == DImode)
    source = address_in (REGNO (source));

  HARD_REG_SET written;
  find_all_hard_reg_sets (insn, &written, false);
  m_set &= ~written;
  forget_addresses (written);
  if (intact && REGNO (SET_DEST (set)) != SP_REG)
    SET_HARD_REG_BIT (m_set, REGNO (SET_DEST (set)));
  if (rtx tested = tested_by (insn))
    SET_HARD_REG_BIT (m_set, REGNO (tested));
  if (source && address_p (source))
    m_addresses[REGNO (SET_DEST (set))] = source;
}

/* Keep what holds in OTHER too.  Return whether that changed anything.  */
bool
intact_registers::merge (const intact_registers &other)
{
  if (!m_reached)
    {
      *this = other;
      m_reached = true;
      return true;
    }
  HARD_REG_SET differing = {};
  for (const auto &[regno, address] : m_addresses)
    if (!rtx_equal_p (address, other.address_in (regno)))
      SET_HARD_REG_BIT (differing, regno);
  bool changed = !hard_reg_set_empty_p (differing)
		 || !hard_reg_set_subset_p (m_set, other.m_set);
  forget_addresses (differing);
  m_set &= other.m_set;
  return changed;
}

std::vector<intact_registers>
intact_registers::solve (function *fn)
{
  std::vector<intact_registers> at_start (last_basic_block_for_fn (fn));
  at_start[single_succ (ENTRY_BLOCK_PTR_FOR_FN (fn))->index].m_reached = true;
  for (bool changed = true; changed;)
    {
      changed = false;
      basic_block bb;
      FOR_EACH_BB_FN (bb, fn)
	{
	  intact_registers state = at_start[bb->index];
	  if (!state.m_reached)
	    continue;
	  rtx_insn *insn;
	  FOR_BB_INSNS (bb, insn)
	    if (NONDEBUG_INSN_P (insn))
	      state.step (insn);
	  for (edge path : bb->succs)
	    changed |= at_start[path->dest->index].merge (
		path->flags & EDGE_ABNORMAL ? intact_registers () : state);
	}
    }
  return at_start;
}

} // namespace ccfi
