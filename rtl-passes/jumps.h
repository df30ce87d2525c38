/* The asms that stand before a jump by a table and a computed goto.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_JUMPS_H
#define CCFI_JUMPS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Whether INSN is one, and still empty.  Its outputs are the target and a
   scratch register.  Its inputs are an index and the label of its table, or a
   target and zero.  */
bool jump_asm_p (const rtx_insn *insn);

} // namespace ccfi

#endif
