/* Pages of code whose immediates are a key.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_EXECUTE_ONLY_H
#define CCFI_EXECUTE_ONLY_H

#include "libccfi/support/runtime.h"

/* This calls nothing, and leaves nothing of the page in a register.  */
static inline void
ccfi_copy_page (void *to, const void *from)
{
  size_t size = CCFI_PAGE_SIZE;
  __asm__ volatile ("rep movsb" : "+D"(to), "+S"(from), "+c"(size)::"memory");
}

/* Put the mapping at FROM in place of that at TO, if the kernel will.  */
bool ccfi_move_page (void *from, void *to);

/* Turn the readable PAGE into code, or refuse to start.  */
void ccfi_make_executable (void *page);

/* Likewise for execution alone.  Core dumps leave the page out.  */
void ccfi_make_execute_only (void *page);

/* Forbid any change to PAGE's mapping.  Under require_xom=1, refuse to start
   unless the kernel really denies reads of it.  */
void ccfi_lock_key_page (const void *page);

/* Whether PAGE would still be unreadable with this PKRU.  */
bool ccfi_hidden_under_p (const void *page, uint32_t pkru);

#endif
