/* The attributes that ccfi.h(3) describes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_ATTRIBUTES_H
#define CCFI_ATTRIBUTES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* A callback.  */
void register_attributes (void *, void *);

bool no_ccfi_p (tree fndecl);

/* CALLEE is any tree, or null.  */
bool guarded_p (tree callee);

/* NODE is a field, a variable or a type.  */
bool marked_loose_p (tree node);
bool marked_protected_p (tree node);

} // namespace ccfi

#endif
