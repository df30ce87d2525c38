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

/* Whether stock code beyond the base system can know the type of a slot of the
   package or the installed class.  */
bool ccfi_stock_reaches_p (enum ccfi_slot_class slot_class, uintptr_t site);

/* Return the path of the first module with such code, or null.  It is slow. */
const char *ccfi_stock_writer (enum ccfi_slot_class slot_class,
			       uintptr_t site);

#endif
