/* What the inline checks of the fast level read.  abi.h describes it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FAST_H
#define CCFI_FAST_H

#include "libccfi/modules/module.h"

/* Draw the mask of return addresses, and fill and seal the table of classes
   for the modules of start-up.  */
void ccfi_fast_start (void);

/* Whether MODULE's records list the classes that VPTR is valid for, and not
   the one with the vtable SYMBOL.  */
bool ccfi_of_other_classes_p (const struct ccfi_module *module, uintptr_t vptr,
			      const char *symbol);

#endif
