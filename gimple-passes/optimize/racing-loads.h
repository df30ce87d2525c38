/* Loads of a callback that another thread may replace.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_RACING_LOADS_H
#define CCFI_RACING_LOADS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* If the program uses the pointer that CHECK is given, make it use the one
   that CHECK yields.  */
void settle_loaded_value (gcall *check);

} // namespace ccfi

#endif
