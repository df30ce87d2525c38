/* Which pointers lead to tables of functions.  With no "ops", none do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_OPS_TYPES_H
#define CCFI_OPS_TYPES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Whether FIELD, or a variable, links its structure to another of the kind.
   Generic code for lists writes those.  */
bool link_p (tree field);

bool table_pointer_p (tree type);

/* Whether TYPE does, or may elsewhere: its structure is only declared here, or
   starts with a table.  Such a pointer is signed, but not checked.  */
bool ops_pointer_p (tree type);

/* Whether an object of TYPE has one of either kind.  */
bool declares_ops_p (tree type);

} // namespace ccfi

#endif
