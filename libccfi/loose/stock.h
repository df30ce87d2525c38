/* Could someone who signs nothing have put this pointer in this slot?
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STOCK_H
#define CCFI_STOCK_H

#include "libccfi/report/sites.h"

/* A pointer in a slot that is not loose, as a load describes them.  */
struct ccfi_unsigned_pointer
{
  uintptr_t value;
  uintptr_t slot;
  uint32_t access;
  uint32_t node; /* Of the slot, or of its class; 0 for any class.  */
};

/* Return CCFI_STOCK_WRITER or CCFI_BASE_VALUE if there is evidence that
   POINTER needs no tag.  It must still pass the loose check.  The answer may
   change when a module is closed.  */
enum ccfi_reason
ccfi_stock_excuse (const struct ccfi_unsigned_pointer *pointer);

/* Whether there is either.  */
bool ccfi_has_stock_excuse_p (const struct ccfi_unsigned_pointer *pointer);

/* Return who is most likely to have written POINTER, or null.  It is slow.  */
const char *ccfi_likely_writer (const struct ccfi_unsigned_pointer *pointer);

#endif
