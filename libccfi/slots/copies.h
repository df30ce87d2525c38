/* Carrying tags along with bytes of no known type.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_COPIES_H
#define CCFI_COPIES_H

#include "libccfi/support/runtime.h"

/* SIZE bytes go from FROM to TO, and can be read at BYTES: at FROM before a
   copy, at TO after the kernel or an allocator has moved them.  */
struct ccfi_transfer
{
  uintptr_t to;
  uintptr_t from;
  uintptr_t bytes;
  size_t size;
};

/* If TAG, from GRANULE of the source, is genuine, sign its pointer for the
   destination.  Return whether it was.  */
bool ccfi_carry_tag (const struct ccfi_transfer *transfer, uint64_t tag,
		     uintptr_t granule);

/* Do that for every tag of the source.  */
void ccfi_carry (const struct ccfi_transfer *transfer);

/* memmove, with the tags.  */
CCFI_EXPORT void *__ccfi_memmove (void *to, const void *from, size_t size);

/* For light.S.  */
void ccfi_copy_slowly (uintptr_t caller, void *to, const void *from,
		       size_t size);

#endif
