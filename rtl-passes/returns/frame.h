/* What the passes over return addresses need to know of the function that is
   being compiled.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_FRAME_H
#define CCFI_FRAME_H

#include "plugin/return-abi.h"

namespace ccfi
{

/* Whether the function has a return address to protect, and room for its
   tag.  Known once the pass before register allocation has run.  */
bool has_tag_slot_p ();

/* Return that room.  Valid once the prologue exists.  */
frame_slot tag_slot ();

/* Return the return address's place, in a frame that is not realigned.  */
frame_slot return_slot_in_frame ();

bool note_p (const rtx_insn *insn, insn_note kind);

/* Add the hard registers that INSN reads or names to USED.  */
void note_registers_of (rtx_insn *insn, HARD_REG_SET &used);

/* Return those of all instructions.  */
HARD_REG_SET used_registers ();

/* Whether code that no call instruction shows may change any caller-saved
   register.  */
bool has_hidden_calls_p ();

/* Whether code after the prologue may call, and can find the return slot.  */
bool can_sign_inside_p ();

/* An epilogue leaves the unwind table pointing at the saved registers, which
   stay intact in the red zone until the return.  A call there overwrites them,
   so first say that each is back in its place.  */
void emit_unwind_restores ();

} // namespace ccfi

#endif
