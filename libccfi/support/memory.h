/* Memory straight from the kernel.  The program's malloc may be hardened
   code that calls us, and we may be running in a signal handler.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MEMORY_H
#define CCFI_MEMORY_H

#include "libccfi/support/runtime.h"

static inline size_t
ccfi_whole_pages (size_t size)
{
  return (size + CCFI_PAGE_SIZE - 1) & -(size_t)CCFI_PAGE_SIZE;
}

/* Keep a reserve for a program that goes on when the kernel has no more.  */
void ccfi_memory_start (void);

/* Return SIZE zeroed bytes, or stop the program.  */
void *ccfi_map (size_t size);
void ccfi_unmap (void *start, size_t size);

/* Return SIZE bytes of address space with no rights, or 0.  */
uintptr_t ccfi_reserve_for_secrets (size_t size);

/* Return SIZE bytes of any content for a short while, or null.  Small ones
   seldom cost a system call.  */
void *ccfi_borrow (size_t size);
void ccfi_give_back (void *start, size_t size);

/* Return *LINK, after pointing it at FRESH if it was null.  Lock-free.  */
void *ccfi_link_first (void **link, void *fresh);

/* Return *LINK, after pointing it at SIZE zeroed bytes if it was null.  They
   are never freed.  Lock-free.  */
void *ccfi_populate (void **link, size_t size);

/* Likewise, but return null if the kernel has no more to give.  */
void *ccfi_try_populate (void **link, size_t size);

/* Try to give the kernel back the memory of such pages, which then read as
   zeros.  START may come from writable memory.  */
bool ccfi_discard (uintptr_t start, size_t size);

/* Make whole pages read-only for good.  */
void ccfi_seal (const void *start, size_t size);

/* A growing array.  It may begin in the caller's own storage.  */
struct ccfi_buffer
{
  char *data;
  size_t size;
  size_t capacity;
  bool mapped;
};

#define CCFI_BUFFER_IN(storage) \
  { (char *)(storage), 0, sizeof (storage), false }

/* Lengthen BUFFER by SIZE bytes, and return them.  */
void *ccfi_buffer_extend (struct ccfi_buffer *buffer, size_t size);
void ccfi_buffer_release (struct ccfi_buffer *buffer);

#endif
