/* Which blocks can be measured before they are freed.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_HEAP_H
#define CCFI_HEAP_H

#include "libccfi/support/runtime.h"

/* Fill in ccfi_state.heap.  */
void ccfi_heap_start (void);

/* Whether DEALLOCATOR is libstdc++'s operator delete, and hands its block to
   ccfi_state.heap.free.  */
bool ccfi_forwards_to_free_p (ccfi_code deallocator);

/* Return the size up to which ccfi_state.heap.realloc is sure to succeed, and
   to leave in its place a block that was measured as USABLE.  It may be 0.  */
size_t ccfi_room_in_place (size_t usable);

#endif
