/* Marks whose work a later one does again before any check can look.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SUPERSEDED_H
#define CCFI_SUPERSEDED_H

#include "plugin/gcc.h"

namespace ccfi
{

/* If MARK signs a vtable pointer or drops tags, and is such a mark, return it
   and any store that must go with it.  */
std::vector<gimple *> superseded_statements (gimple *mark);

} // namespace ccfi

#endif
