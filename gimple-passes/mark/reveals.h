/* Keeping stubs out of the program's sight.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_REVEALS_H
#define CCFI_REVEALS_H

#include "gimple-passes/mark/aggregates.h"

namespace ccfi
{

/* Return the pointers that STATEMENTS, which have no marks yet, define.  */
std::vector<tree> pointer_results_of (const std::vector<gimple *> &statements);

/* Now that they have: wherever the current function looks at one of RESULTS,
   or at a parameter, which may be a stub, give it the real value.  */
void reveal_stubs (const std::vector<tree> &results,
		   const by_value_traffic &traffic);

} // namespace ccfi

#endif
