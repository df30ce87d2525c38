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

enum
{
  CCFI_DEALLOCATOR_BITS = 6
};

/* Its answers: twice an address, plus the verdict; libstdc++ is never
   unloaded. To forge an entry drops tags, which anyone can, or stops the
   program.  */
extern uintptr_t ccfi_deallocators[] CCFI_INTERNAL;

static inline uintptr_t *
ccfi_deallocator_place (ccfi_code deallocator)
{
  return &ccfi_deallocators[ccfi_function_index ((uintptr_t)deallocator,
						 CCFI_DEALLOCATOR_BITS)];
}

/* Return the size of BLOCK, which DEALLOCATOR is about to get, if that takes
   no call; else 0.  glibc keeps it in the word before, with some flags.  */
static inline size_t
ccfi_evident_size (void *block, ccfi_code deallocator)
{
  const size_t flags = 15, mapped = 2, at_random_offset = 8;
  if (!ccfi_state.heap.is_libcs
      || (deallocator != ccfi_state.heap.free
	  && __atomic_load_n (ccfi_deallocator_place (deallocator),
			      __ATOMIC_RELAXED)
		 != 2 * (uintptr_t)deallocator + 1))
    return 0;
  size_t word = ccfi_read_word ((uintptr_t)block - sizeof word);
  return word & (mapped | at_random_offset) ? 0
					    : (word & ~flags) - sizeof word;
}

/* Return the size of BLOCK, which ALLOCATOR is about to get, or 0.  */
static inline size_t
ccfi_size_before (void *block, ccfi_code allocator)
{
  return allocator == ccfi_state.heap.realloc
		 || allocator == ccfi_state.heap.reallocarray
	     ? ccfi_state.heap.measure (block)
	     : 0;
}

/* Return the size up to which ccfi_state.heap.realloc is sure to succeed, and
   to leave in its place a block that was measured as USABLE.  It may be 0.  */
size_t ccfi_room_in_place (size_t usable);

#endif
