/* The attributes no_ccfi, ccfi_loose and ccfi_protected.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_ATTRIBUTES_H
#define CCFI_ATTRIBUTES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* A callback.  */
void register_attributes (void *, void *);

bool no_ccfi_p (tree fndecl);

/* NODE is a field, a variable or a type.  */
bool marked_loose_p (tree node);

/* DECL is a field or a variable, or null.  */
bool protected_data_p (tree decl);

} // namespace ccfi

#endif
