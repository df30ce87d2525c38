/* Emitting instructions that GCC's machine description lacks, as volatile
   asms on hard registers.  No later pass moves, merges or deletes those.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_ASSEMBLY_H
#define CCFI_ASSEMBLY_H

#include "plugin/return-abi.h"

#include "emit-rtl.h"

namespace ccfi
{

/* One asm, built up from lines of AT&T syntax.  */
class assembly
{
public:
  assembly &line (const std::string &text);
  assembly &call (const char *routine);
  assembly &jump (const char *routine);

  /* Add a no-op in which a check can read NUMBER.  */
  assembly &announce (uint32_t number);

  /* Copy 64 bits.  */
  assembly &move (const std::string &from, const std::string &to);

  assembly &reads (unsigned regno);
  assembly &sets (unsigned regno);
  assembly &clobbers (unsigned regno);

  /* Set the zero flag if the register COPY equals ORIGINAL.  A vector COPY may
     be destroyed.  */
  assembly &compare (unsigned copy, const std::string &original,
		     const_hard_reg_set live);

  /* Set the zero flag if the VECTOR was cleared.  */
  assembly &test_zero (unsigned vector, const_hard_reg_set live);
  assembly &clear (unsigned vector);

  /* Let the lines that follow change r11, even if LIVE holds it.  */
  void borrow_r11 (const_hard_reg_set live);

  /* Return SLOT as an operand.  One in a frame of gigabytes takes r11, which
     waits in the free register SPARE.  */
  std::string reach (frame_slot slot, unsigned spare);

  /* Return the template of the asm so far.  */
  std::string text () const;

  void emit ();

private:
  /* Return a general register for the lines that follow to use freely, or
     INVALID_REGNUM.  If LIVE leaves none, try to borrow r11 until the end.  */
  unsigned take_scratch (const_hard_reg_set live);

  std::string m_text;
  std::vector<unsigned> m_inputs;
  std::vector<unsigned> m_clobbers;
  std::vector<unsigned> m_outputs;
  unsigned m_r11_parked_in = INVALID_REGNUM;
};

/* Return the instructions that EMIT makes, attributed to LOCATION.  */
template <typename Emitter>
rtx_insn *
sequence_of (location_t location, Emitter emit)
{
  start_sequence ();
  emit ();
  rtx_insn *insns = get_insns ();
  end_sequence ();
  set_insn_locations (insns, location);
  return insns;
}

/* Put those after PLACE, and return the last, or PLACE if there is none.  */
template <typename Emitter>
rtx_insn *
insert_after (rtx_insn *place, location_t location, Emitter emit)
{
  return emit_insn_after (sequence_of (location, emit), place);
}

std::string operand (unsigned regno);
std::string operand (frame_slot slot);

/* Where the return address is, outside the frame.  */
const frame_slot return_slot = { SP_REG, 0 };

/* Whether REGNO is caller-saved, and not LIVE.  */
bool scratch_p (unsigned regno, const_hard_reg_set live);

/* Return a caller-saved general register that is not LIVE, or INVALID_REGNUM.
 */
unsigned dead_general_register (const_hard_reg_set live);

/* The caller-saved registers that can hold a pointer, least used first.  */
std::vector<unsigned> spare_registers ();

} // namespace ccfi

#endif
