/* Whether a checked pointer has stayed in registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_FRESHNESS_H
#define CCFI_FRESHNESS_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* Whether any register may be on the stack while STMT runs.  */
bool may_spill_p (const gimple *stmt);

/* Whether, on every path to STMT, VALUE is a constant or has been checked
   since the last call.  */
bool fresh_p (tree value, gimple *stmt);

/* The same at the start of PATH.  */
bool fresh_on_p (tree value, edge path);

/* Whether the SSA name VALUE is fresh where it is defined.  */
bool born_fresh_p (tree value);

/* If STMT derives its result from one pointer, and that is as good as the
   pointer is, return the operand that has it.  */
tree *trusted_operand (gimple *stmt);

} // namespace ccfi

#endif
