/* What the inline checks of the fast level read.  abi.h describes it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FAST_H
#define CCFI_FAST_H

#include "libccfi/modules/module.h"

/* Put what RECORD lists in the table of classes.  It must be of a module of
   start-up.  */
void ccfi_enter_classes (const struct ccfi_record *record);

/* Seal that table, and draw the mask of return addresses.  */
void ccfi_fast_start (void);

/* Whether MODULE's records list the classes that VPTR is valid for, and not
   the one with the vtable SYMBOL.  */
bool ccfi_of_other_classes_p (const struct ccfi_module *module, uintptr_t vptr,
			      const char *symbol);

#endif
