/* What the fast level knows of classes.  abi.h describes their table.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_CLASSES_H
#define CCFI_CLASSES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Return how many bases share the vtable pointer of CLASS_TYPE, or of null. */
uint32_t depth_of (tree class_type);

/* Write a record of the classes that each vtable of the unit is valid for.  */
void record_classes ();

} // namespace ccfi

#endif
