/* Following memory that is freed or moved by an allocator.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/lifetimes.h"

#include "libccfi/evidence/sandboxes.h"
#include "libccfi/slots/copies.h"
#include "libccfi/tags/pages.h"
#include "libccfi/tags/tags.h"
#include "libccfi/tags/walk.h"
#include "libccfi/wrappers/heap.h"
#include "libccfi/wrappers/saved-tags.h"
#include "libccfi/wrappers/spare-room.h"

#include <sys/single_threaded.h>

static void
drop_one (uint64_t *place, uintptr_t granule, void *data)
{
  const struct ccfi_transfer *range = data;
  if (ccfi_tag_slot (ccfi_tag_read (place), granule) - range->from
      < range->size)
    ccfi_tag_write (place, 0);
}

/* Whether every tag of the range's granules is for a slot in the range.  */
static inline bool
whole_granules_p (uintptr_t start, size_t size)
{
  return (start | size) % CCFI_GRANULE == 0
	 && (start | size) >> CCFI_ADDRESS_BITS == 0
	 && !ccfi_tables ()->data_planes;
}

static void
drop_granules (uintptr_t start, size_t count)
{
  const size_t per_leaf = CCFI_PAGE_SIZE / CCFI_GRANULE;
  while (count)
    {
      size_t step = per_leaf - start / CCFI_GRANULE % per_leaf;
      if (step > count)
	step = count;
      uint64_t *leaf = ccfi_leaf_of (start);
      if (leaf)
	ccfi_clear_granules (leaf, start, step);
      else if (count > 2 * per_leaf)
	step = ccfi_table_gap (start, count);
      start += step * CCFI_GRANULE;
      count -= step;
    }
}

static void
drop_all (void *start, size_t size)
{
  struct ccfi_transfer range = { .from = (uintptr_t)start, .size = size };
  if (whole_granules_p (range.from, size))
    drop_granules (range.from, size / CCFI_GRANULE);
  else
    ccfi_table_visit (range.from, size, false, drop_one, &range);
}

/* Drop the tags of whole words in one page, or else return false.  This makes
   no call, so a routine that ends here signs no return address.  */
__attribute__ ((always_inline)) static inline bool
drop_in_one_page (uintptr_t start, size_t size)
{
  if (size - 1 >= CCFI_PAGE_SIZE - start % CCFI_PAGE_SIZE
      || !whole_granules_p (start, size))
    return false;
  uint64_t *leaf = ccfi_leaf_of (start);
  if (leaf)
    ccfi_clear_granules (leaf, start, size / CCFI_GRANULE);
  return true;
}

/* The question about filters reads all unwind tables.  So it waits until
   blocks with tags, the latest of SIZE bytes, could make up for that.  */
static bool
worth_discarding_p (size_t size)
{
  const size_t enough = (size_t)1 << 20;
  static size_t total;
  return __atomic_load_n (&total, __ATOMIC_RELAXED) >= enough
	 || __atomic_add_fetch (&total, size, __ATOMIC_RELAXED) >= enough;
}

void
ccfi_vacate (void *start, size_t size)
{
  drop_all (start, size);
  size_t granules = size / CCFI_GRANULE;
  if (ccfi_table_gap ((uintptr_t)start, granules) < granules
      && worth_discarding_p (size) && !ccfi_unseen_filter_possible_p ())
    ccfi_discard_leaves ((uintptr_t)start, size);
}

void
ccfi_drop (void *start, size_t size)
{
  /* From this size on, malloc too gives a block back to the kernel.  */
  const size_t large = (size_t)128 << 10;
  if (unlikely (size >= large))
    ccfi_vacate (start, size);
  else if (!drop_in_one_page ((uintptr_t)start, size))
    drop_all (start, size);
}

void
ccfi_drop_slowly (uintptr_t caller, void *start, size_t size)
{
  (void)caller;
  ccfi_drop (start, size);
}

/* SIZE is the block's, or 0 if that is not evident.  */
__attribute__ ((noinline)) static void
measure_and_drop (void *block, size_t size, ccfi_code deallocator)
{
  if (!size && deallocator != ccfi_state.heap.free
      && !ccfi_forwards_to_free_p (deallocator))
    return;
  ccfi_forget_request (block);
  ccfi_drop (block, size ? size : ccfi_state.heap.measure (block));
}

void
__ccfi_drop_block (void *block, ccfi_code deallocator)
{
  if (!block)
    return;
  size_t size = ccfi_evident_size (block, deallocator);
  if (size >= CCFI_LEAST_WITH_SPARE_ROOM
      || !drop_in_one_page ((uintptr_t)block, size))
    measure_and_drop (block, size, deallocator);
}

/* Drop the tags of the SIZE bytes that TRANSFER left, apart from those that
   it also filled.  */
static void
drop_vacated (const struct ccfi_transfer *transfer, size_t size)
{
  uintptr_t start = transfer->from;
  uintptr_t end = start + size;
  uintptr_t filled_end = transfer->to + transfer->size;
  if (start < transfer->to)
    ccfi_drop ((void *)start,
	       (end < transfer->to ? end : transfer->to) - start);
  if (end > filled_end)
    {
      start = start > filled_end ? start : filled_end;
      ccfi_drop ((void *)start, end - start);
    }
}

/* A ticket is twice the block's old size, or 0 if that is unknown; or else the
   address of its saved tags, which may be null, plus this.  */
enum
{
  SAVED = 1
};

/* With the old size unknown we also meet the neighbours' tags.  They are not
   genuine for the bytes in the new block, and are passed over.  */
static size_t
size_to_carry (size_t old_size, size_t new_size)
{
  return old_size && old_size < new_size ? old_size : new_size;
}

size_t
__ccfi_resizing (void *block, size_t count, size_t size, ccfi_code allocator)
{
  size_t new_size;
  if (!block || __builtin_mul_overflow (count, size, &new_size))
    return SAVED;
  size_t old_size = ccfi_size_before (block, allocator);
  if (new_size == 0)
    {
      ccfi_drop (block, old_size);
      return SAVED;
    }
  if (__libc_single_threaded)
    return 2 * old_size;
  if (new_size <= ccfi_room_in_place (old_size))
    {
      ccfi_drop ((char *)block + new_size, old_size - new_size);
      return SAVED;
    }

  /* Drop now what is known to be the block's: afterwards the place may be
     another thread's.  */
  struct ccfi_saved_tags *saved;
  if (!ccfi_save_tags ((uintptr_t)block, old_size ? old_size : new_size,
		       old_size != 0, &saved))
    return 0;
  return (uintptr_t)saved + SAVED;
}

static void
finish_with_saved (struct ccfi_saved_tags *saved, void *block, void *result,
		   size_t new_size)
{
  struct ccfi_transfer transfer
      = { (uintptr_t)result, (uintptr_t)block, (uintptr_t)result,
	  size_to_carry (saved->size, new_size) };
  for (size_t i = 0; i < saved->count; i++)
    if (result && result != block)
      ccfi_carry_tag (&transfer, saved->tags[i].tag, saved->tags[i].granule);
    else if (saved->dropped
	     && (!result || saved->tags[i].granule - transfer.from < new_size))
      ccfi_restore_tag (&saved->tags[i]);
  ccfi_release_tags (saved);
}

void
__ccfi_resized (void *block, size_t count, size_t size, size_t ticket,
		void *result)
{
  if (ticket & SAVED)
    {
      if (ticket != SAVED)
	finish_with_saved ((void *)(ticket - SAVED), block, result,
			   count * size);
    }
  else if (result)
    {
      size_t old_size = ticket / 2;
      struct ccfi_transfer transfer
	  = { (uintptr_t)result, (uintptr_t)block, (uintptr_t)result,
	      size_to_carry (old_size, count * size) };
      ccfi_carry (&transfer);
      drop_vacated (&transfer, old_size);
    }
}
