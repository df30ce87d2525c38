/* The loose check for vtable pointers.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_VTABLES_H
#define CCFI_VTABLES_H

#include "libccfi/support/runtime.h"

/* Whether VPTR points at a genuine read-only vtable and, as far as RTTI can
   tell, one of a class derived from the one whose vtable symbol is NAME.  An
   empty NAME stands for any class.  */
bool ccfi_vtable_fits_p (uintptr_t vptr, const char *name);

/* Whether VPTR points at the vtable of a class of the standard library, in a
   program that has that library linked in.  */
bool ccfi_standard_vtable_p (uintptr_t vptr);

#endif
