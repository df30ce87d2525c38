/* The fast level's copy of a return address, which a secret masks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_MASKS_H
#define CCFI_MASKS_H

#include "rtl-passes/returns/frame.h"

namespace ccfi
{

/* At the function's start: put the masked address in r11.  */
void emit_mask_in_r11 ();

/* Mask the one in the ABI's carrier, and after the prologue save it.  */
void emit_mask_in_carrier (const_hard_reg_set live);
void emit_carrier_save ();

/* Put the address that the frame's copy stands for in the register HOLDER. */
void emit_unmask (unsigned holder);

} // namespace ccfi

#endif
