/* Which pointers lead to tables of functions.  With no "ops", none do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_OPS_TYPES_H
#define CCFI_OPS_TYPES_H

#include "plugin/gcc.h"

namespace ccfi
{

bool table_pointer_p (tree type);

/* Whether TYPE does, or may to a unit that has the structure's definition.
   Such a pointer is signed, but not checked.  */
bool ops_pointer_p (tree type);

/* Whether an object of TYPE has one of either kind.  */
bool declares_ops_p (tree type);

} // namespace ccfi

#endif
