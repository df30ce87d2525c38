/* Slots whose value is about to change where no tag can follow it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_UNBIND_H
#define CCFI_UNBIND_H

#include "libccfi/tags/tags.h"

/* In place of a type hash, on a loose tag that the runtime will take back. */
enum
{
  CCFI_LOOSE_FOR_NOW = 2
};

static inline bool
ccfi_loose_for_now_p (uint64_t tag)
{
  return (tag & CCFI_TAG_KIND_MASK) == (CCFI_LOOSE_KIND | CCFI_LOOSE_FOR_NOW);
}

/* Until its next store, make SLOT loose or, if ACCESS_OR_TAG says that it is
   protected data, let it hold any value.  */
void ccfi_unbind (uintptr_t slot, uint64_t access_or_tag);

#endif
