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

/* Whether SOURCE is a place in a symbol, or a symbol's entry in the GOT.  */
bool
address_p (rtx source)
{
  poly_int64 offset;
  return SYMBOL_REF_P (GET_CODE (source) == CONST
			   ? strip_offset (source, &offset)
			   : source)
	 || (MEM_P (source) && MEM_READONLY_P (source)
	     && CONSTANT_P (XEXP (source, 0)));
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
known_address::operator== (const known_address &other) const
{
  return rtx_equal_p (source, other.source) && offset == other.offset;
}

void
known_address::emit_load (unsigned regno) const
{
  rtx place = gen_rtx_REG (DImode, regno);
  emit_insn (gen_rtx_SET (place, copy_rtx (source)));
  if (offset)
    emit_insn (gen_rtx_SET (place, plus_constant (DImode, place, offset)));
}

bool
intact_registers::determine_p (const_rtx value) const
{
  subrtx_iterator::array_type storage;
  FOR_EACH_SUBRTX (part, storage, value, NONCONST)
    if (REG_P (*part) && !has (REGNO (*part)))
      return false;
  return true;
}

known_address
intact_registers::address_in (unsigned regno) const
{
  auto found = m_addresses.find (regno);
  return found == m_addresses.end () ? known_address () : found->second;
}

/* A vtable pointer of another module is its GOT entry plus an offset.  */
known_address
intact_registers::address_from (rtx source) const
{
  if (GET_MODE (source) != DImode)
    return {};
  if (address_p (source))
    return { source };
  if (REG_P (source))
    return address_in (REGNO (source));
  if (GET_CODE (source) != PLUS || !REG_P (XEXP (source, 0))
      || !CONST_INT_P (XEXP (source, 1)))
    return {};
  known_address base = address_in (REGNO (XEXP (source, 0)));
  return base.offset ? known_address ()
		     : known_address{ base.source, INTVAL (XEXP (source, 1)) };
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
  known_address address = source ? address_from (source) : known_address ();

  HARD_REG_SET written;
  find_all_hard_reg_sets (insn, &written, false);
  m_set &= ~written;
  forget_addresses (written);
  if (intact && REGNO (SET_DEST (set)) != SP_REG)
    SET_HARD_REG_BIT (m_set, REGNO (SET_DEST (set)));
  if (rtx tested = tested_by (insn))
    SET_HARD_REG_BIT (m_set, REGNO (tested));
  if (address)
    m_addresses[REGNO (SET_DEST (set))] = address;
}

/* Return what still holds at the end of PATH.  GCC counts on its registers at
   a landing pad and after a computed goto, but on none after a longjmp.  */
intact_registers
intact_registers::along (const_edge path) const
{
  if (!(path->flags & EDGE_ABNORMAL))
    return *this;
  intact_registers after;
  if (path->flags & EDGE_EH || computed_jump_p (BB_END (path->src)))
    after.m_addresses = m_addresses;
  if (path->flags & EDGE_EH)
    after.forget_addresses (eh_edge_abi.full_reg_clobbers ());
  return after;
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
    if (!(address == other.address_in (regno)))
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
	    changed |= at_start[path->dest->index].merge (state.along (path));
	}
    }
  return at_start;
}

} // namespace ccfi
