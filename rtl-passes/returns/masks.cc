/* The fast level's copy of a return address, which a secret masks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/masks.h"

#include "rtl-passes/assembly.h"

namespace ccfi
{
namespace
{

const char address_of_mask[]
    = CCFI_SYMBOL (CCFI_RETURN_MASK) "@GOTPCREL(%%rip)";

/* Put the word in SLOT ^ the mask in REGNO.  */
void
emit_masked_load (frame_slot slot, unsigned regno)
{
  assembly ()
      .move (address_of_mask, operand (regno))
      .move (operand (frame_slot{ regno, 0 }), operand (regno))
      .line ("xorq\t" + operand (slot) + ", " + operand (regno))
      .reads (slot.base)
      .sets (regno)
      .clobbers (FLAGS_REG)
      .emit ();
}

} // namespace

void
emit_mask_in_r11 ()
{
  emit_masked_load (return_slot, R11_REG);
}

void
emit_mask_in_carrier (const_hard_reg_set live)
{
  unsigned carrier = selected_abi ().carrier ();
  assembly code;
  code.borrow_r11 (live);
  code.move (address_of_mask, operand (R11_REG))
      .line ("pxor\t(%%r11), " + operand (carrier))
      .reads (carrier)
      .sets (carrier)
      .emit ();
}

void
emit_carrier_save ()
{
  unsigned carrier = selected_abi ().carrier ();
  assembly ()
      .move (operand (carrier), operand (tag_slot ()))
      .reads (carrier)
      .reads (tag_slot ().base)
      .emit ();
}

void
emit_unmask (unsigned holder)
{
  emit_masked_load (tag_slot (), holder);
}

} // namespace ccfi
