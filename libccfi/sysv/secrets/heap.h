/* The heap of secret blocks.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SECRETS_HEAP_H
#define CCFI_SECRETS_HEAP_H

#include "libccfi/support/secrets.h"

enum
{
  CCFI_SMALLEST_BLOCK = 64
};

static inline bool
ccfi_in_secret_heap_p (uintptr_t address)
{
  return address - ccfi_secrets.heap < ccfi_secrets.heap_size;
}

/* Return the code that allocated the block around ADDRESS, or 0.  */
uintptr_t ccfi_allocator_of (uintptr_t address);

#endif
