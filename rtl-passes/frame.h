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

/* Whether INSN leaves the function for its caller's return address.  */
bool exit_p (const rtx_insn *insn);

/* Return the hard registers that any instruction reads or names.  */
HARD_REG_SET used_registers ();

/* Whether code that may change any caller-saved register can run between the
   entry and an exit.  */
bool calls_out_p ();

/* An epilogue leaves the unwind table pointing at the saved registers, which
   stay intact in the red zone until the return.  A call there overwrites them,
   so first say that each is back in its place.  */
void emit_unwind_restores ();

/* Undo what the pass before the prologue did to the options.  */
void restore_shrink_wrapping ();

} // namespace ccfi

#endif
