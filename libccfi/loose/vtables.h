/* The loose check for vtable pointers.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_VTABLES_H
#define CCFI_VTABLES_H

#include "libccfi/modules/dynamic.h"

/* Whether VPTR points at a genuine read-only vtable and, as far as RTTI can
   tell, one for the class whose vtable symbol is NAME.  An empty NAME stands
   for any class.  ACCESS is the load's, or 0.  */
bool ccfi_vtable_fits_p (uintptr_t vptr, const char *name, uint32_t access);

/* Return the graph's node for the class of such a NAME.  */
uint32_t ccfi_class_node (const char *name);

/* Whether TEST holds for the mangled name of the class that the RTTI of VPTR
   gives, or for that of a base.  */
bool ccfi_class_name_any (uintptr_t vptr, ccfi_string_test *test, void *data);

/* Whether VPTR points at the vtable of a class of the standard library, in a
   program that has that library linked in.  */
bool ccfi_standard_vtable_p (uintptr_t vptr);

#endif
