/* Could stock code, which signs nothing, have written this slot?
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STOCK_H
#define CCFI_STOCK_H

#include "libccfi/support/runtime.h"

/* Whether stock code may have put VALUE in a slot of SLOT_CLASS that the
   module holding the address SITE loads.  */
bool ccfi_stock_could_write_p (uintptr_t value,
			       enum ccfi_slot_class slot_class,
			       uintptr_t site);

/* The parts of that answer, for the classes package and installed.  These
   leave no fact behind.  */

/* Return the path of the first module whose stock code can know the slot's
   type, or null.  The base system does not count.  It is slow.  */
const char *ccfi_stock_writer (enum ccfi_slot_class slot_class,
			       uintptr_t site);

/* Whether a check has ever found such a module.  */
bool ccfi_stock_has_reached_p (enum ccfi_slot_class slot_class,
			       uintptr_t site);

/* Whether VALUE is a function or vtable of the base system's, or what a copy
   relocation or a like-named definition elsewhere has made of one.  */
bool ccfi_owned_by_base_p (uintptr_t value);

#endif
