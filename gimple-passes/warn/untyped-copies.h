/* The analyser's search for copies that the runtime cannot follow.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_UNTYPED_COPIES_H
#define CCFI_UNTYPED_COPIES_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* Return the first callback in TYPE that is bound to its address, or null.  */
tree bound_callback_in (tree type, slot_context context = {});

/* Warn of such copies in FN.  Return where it copies by hand, if it does.  */
location_t find_untyped_copies (function *fn);

} // namespace ccfi

#endif
