/* The libc and libstdc++ routines that move, free or hand out pointers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LIBRARY_CALLS_H
#define CCFI_LIBRARY_CALLS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Whether the runtime has a stand-in for the function FNDECL.  */
bool has_stand_in_p (tree fndecl);

} // namespace ccfi

#endif
