/* Following the pages that mremap moves.  It reads none of them, so they need
   not be readable.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/copies.h"
#include "libccfi/slots/unbind.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/probes.h"
#include "libccfi/wrappers/saved-tags.h"

#include <sys/mman.h>
#include <sys/single_threaded.h>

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
static void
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

size_t
__ccfi_remapping (void *start, size_t old_size, size_t new_size)
{
  struct ccfi_saved_tags *saved;
  size_t kept = kept_size (old_size, new_size);
  if (__libc_single_threaded
      || !ccfi_save_tags ((uintptr_t)start, kept, false, &saved))
    return STILL_IN_TABLE;
  return (uintptr_t)saved;
}

void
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
