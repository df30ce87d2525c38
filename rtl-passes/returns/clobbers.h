/* Which registers a call may change.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_CLOBBERS_H
#define CCFI_CLOBBERS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Return the registers that may have changed, or been in memory, when CALL
   returns.  */
HARD_REG_SET changed_by (const rtx_insn *call);

/* Tell later passes that CALL passes the value of REGNO on.  */
void keep_across (rtx_insn *call, unsigned regno);

} // namespace ccfi

#endif
