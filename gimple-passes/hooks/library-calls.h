/* The libc and libstdc++ routines that move or hand out pointers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LIBRARY_CALLS_H
#define CCFI_LIBRARY_CALLS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Whether a call of the function FNDECL needs the runtime's stand-in.  */
bool has_stand_in_p (tree fndecl);

} // namespace ccfi

#endif
