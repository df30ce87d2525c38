/* Removing the marks that write tags which no check can read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_DEAD_MARKS_H
#define CCFI_DEAD_MARKS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Return FN's calls to the runtime, each block's in order.  */
std::vector<gimple *> marks_of (function *fn);

void remove_mark (gimple *mark);

/* Let MARK yield VALUE with no call.  */
void replace_by_value (gimple *mark, tree value);

/* A local variable may lose the last use of its address by this.  */
void remove_dead_marks (function *fn);

} // namespace ccfi

#endif
