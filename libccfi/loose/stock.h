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

#endif
