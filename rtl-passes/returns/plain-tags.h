/* The cheaper tags of abi=sysv, for a function that leaves rbp alone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PLAIN_TAGS_H
#define CCFI_PLAIN_TAGS_H

#include "rtl-passes/returns/exits.h"

namespace ccfi
{

/* Give the current function a plain tag if it can have one, and return that.
   LIVE has the registers that are needed at any place where it signs.  */
bool choose_plain_tag (const_hard_reg_set live,
		       const std::vector<function_exit> &exits);

/* Where the return address is taken from: its slot at the function's very
   start, or one of those registers inside the frame.  */
enum class address_source : char
{
  slot,
  carrier,
  keeper
};

/* Sign just after the instruction PLACE, and return the last new one.  This
   may split blocks.  Before there is a frame, the tag waits in r11.  */
rtx_insn *sign_plainly (rtx_insn *place, address_source source,
			location_t location);

/* Move it from there to the frame.  */
void emit_plain_tag_save ();

} // namespace ccfi

#endif
