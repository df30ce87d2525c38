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

/* Sign the return address in the vector SOURCE, just after the instruction
   PLACE in the frame.  This may split blocks.  Return the last instruction. */
rtx_insn *sign_plainly (rtx_insn *place, unsigned source, location_t location);

} // namespace ccfi

#endif
