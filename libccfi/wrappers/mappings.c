/* Following the pages that are mapped, moved and unmapped.  mremap reads none
   of them, so they need not be readable.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/copies.h"
#include "libccfi/slots/unbind.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/probes.h"
#include "libccfi/tags/pages.h"
#include "libccfi/tags/walk.h"
#include "libccfi/wrappers/lifetimes.h"
#include "libccfi/wrappers/saved-tags.h"

#include <sys/mman.h>
#include <sys/single_threaded.h>

/* Whether a system call could take the SIZE bytes at START for whole pages. */
static bool
whole_pages_p (const void *start, size_t size)
{
  return ((uintptr_t)start | size) % CCFI_PAGE_SIZE == 0
	 && ((uintptr_t)start | size | ((uintptr_t)start + size))
		    >> CCFI_ADDRESS_BITS
		== 0;
}

static void
note_mapping (const void *start, size_t size, bool anonymous)
{
  if (whole_pages_p (start, size))
    ccfi_mark_anonymous ((uintptr_t)start, size, anonymous);
}

void
__ccfi_mapped (void *start, size_t size, size_t flags)
{
  /* A larger one mostly reserves addresses, and its marks would not be free.
   */
  const size_t largest = (size_t)4 << 30;
  __ccfi_zeroed (start, size);
  note_mapping (start, size,
		(flags & (MAP_TYPE | MAP_ANONYMOUS))
			== (MAP_PRIVATE | MAP_ANONYMOUS)
		    && size <= largest && ccfi_checking_p ());
}

/* Any other page keeps its tags, since a file can be mapped again.  */
void
__ccfi_unmapping (void *start, size_t size)
{
  __ccfi_zeroed (start, size);
  if (whole_pages_p (start, size) && ccfi_anonymous_p ((uintptr_t)start, size))
    ccfi_vacate (start, size);
  note_mapping (start, size, false);
}

/* A ticket is the address of the saved tags, null if there are none, or this.
 */
enum
{
  STILL_IN_TABLE = 1
};

struct move
{
  struct ccfi_transfer transfer;
  uintptr_t readable_page; /* The latest of each kind.  */
  uintptr_t unreadable_page;
};

static bool
readable_p (struct move *move, uintptr_t address)
{
  uintptr_t page = address & -(uintptr_t)CCFI_PAGE_SIZE;
  if (page != move->readable_page && page != move->unreadable_page)
    *(ccfi_page_readable_p (page) ? &move->readable_page
				  : &move->unreadable_page)
	= page;
  return page == move->readable_page;
}

/* A closed page may be opened again with its pointers intact.  With no value
   to sign, its slots can only become loose.  */
CCFI_COLD static void
move_tag (struct move *move, uint64_t tag, uintptr_t granule)
{
  size_t offset = ccfi_tag_slot (tag, granule) - move->transfer.from;
  size_t end = offset + ccfi_slot_size (tag);
  if (end > move->transfer.size)
    return;
  if (readable_p (move, move->transfer.to + offset)
      && readable_p (move, move->transfer.to + end - 1))
    ccfi_carry_tag (&move->transfer, tag, granule);
  else
    ccfi_unbind (move->transfer.to + offset, tag);
}

static void
move_from_table (uint64_t *place, uintptr_t granule, void *move)
{
  move_tag (move, ccfi_tag_read (place), granule);
}

/* An old size of 0 asks for a second view of shared pages.  */
static size_t
kept_size (size_t old_size, size_t new_size)
{
  return ccfi_whole_pages (old_size && old_size < new_size ? old_size
							   : new_size);
}

CCFI_COLD size_t
__ccfi_remapping (void *start, size_t old_size, size_t new_size)
{
  struct ccfi_saved_tags *saved;
  size_t kept = kept_size (old_size, new_size);
  /* Afterwards the place may be another thread's.  */
  note_mapping (start, ccfi_whole_pages (old_size), false);
  if (__libc_single_threaded
      || !ccfi_save_tags ((uintptr_t)start, kept, false, &saved))
    return STILL_IN_TABLE;
  return (uintptr_t)saved;
}

CCFI_COLD void
__ccfi_remapped (void *start, size_t old_size, size_t new_size, size_t ticket,
		 void *result)
{
  struct ccfi_saved_tags *saved
      = ticket == STILL_IN_TABLE ? NULL : (void *)ticket;
  size_t kept = kept_size (old_size, new_size);
  if (result == start)
    __ccfi_zeroed ((char *)result + kept, ccfi_whole_pages (new_size) - kept);
  else if (result != MAP_FAILED)
    {
      struct move move = { .transfer = { (uintptr_t)result, (uintptr_t)start,
					 (uintptr_t)result, kept } };
      __ccfi_zeroed (result, ccfi_whole_pages (new_size));
      note_mapping (result, ccfi_whole_pages (new_size), false);
      if (ticket == STILL_IN_TABLE)
	ccfi_table_visit ((uintptr_t)start, kept, false, move_from_table,
			  &move);
      for (size_t i = 0; saved && i < saved->count; i++)
	move_tag (&move, saved->tags[i].tag, saved->tags[i].granule);
      /* MREMAP_DONTUNMAP leaves fresh pages behind.  */
      __ccfi_zeroed (start, old_size ? kept : 0);
    }
  if (saved)
    ccfi_release_tags (saved);
}
