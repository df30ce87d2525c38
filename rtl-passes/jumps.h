/* The asms that stand before a jump by a table and a computed goto.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_JUMPS_H
#define CCFI_JUMPS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* A reference to the label would keep the table when its cases are gone.  */
struct table_name
{
  int label = 0;
  int length = 0;
};

/* Return the table by which JUMP goes.  If there is none, its length is 0.  */
table_name table_of (const rtx_insn *jump);

/* Whether INSN is such an asm, and still empty.  Its outputs are the target
   and a scratch register.  Its inputs are the index or the goto's target, and
   the two numbers of a table_name.  */
bool jump_asm_p (const rtx_insn *insn);

} // namespace ccfi

#endif
