/* Pages of code whose immediates are a key.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_EXECUTE_ONLY_H
#define CCFI_EXECUTE_ONLY_H

#include "libccfi/support/runtime.h"

/* Turn the writable PAGE into one for execution alone, which core dumps leave
   out, or refuse to start.  */
void ccfi_make_execute_only (void *page);

/* Forbid any change to PAGE's mapping.  Under require_xom=1, refuse to start
   unless the kernel really denies reads of it.  */
void ccfi_lock_key_page (const void *page);

#endif
