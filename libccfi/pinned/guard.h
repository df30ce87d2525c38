/* The page that keeps the key while guarded assembly has the registers.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PINNED_GUARD_H
#define CCFI_PINNED_GUARD_H

#include "libccfi/support/runtime.h"

/* The instructions that clear the key.  */
extern const char ccfi_guard_clearing[] CCFI_INTERNAL;
extern const char ccfi_guard_clearing_end[] CCFI_INTERNAL;

/* Fill the writable PAGE with code that loads the key.  */
void ccfi_write_guard_page (void *page);

/* Whether ccfi_guard_page is such a page yet.  */
bool ccfi_guard_ready_p (void);

#endif
