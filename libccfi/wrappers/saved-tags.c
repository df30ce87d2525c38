/* Copying tags out of the table.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/saved-tags.h"

#include "libccfi/support/memory.h"
#include "libccfi/tags/walk.h"

static void
count_one (uint64_t *place, uintptr_t granule, void *count)
{
  (void)place;
  (void)granule;
  ++*(size_t *)count;
}

size_t
ccfi_count_tags (uintptr_t start, size_t size)
{
  size_t count = 0;
  ccfi_table_visit (start, size, false, count_one, &count);
  return count;
}

static size_t
room_for (size_t count)
{
  return sizeof (struct ccfi_saved_tags)
	 + count * sizeof (struct ccfi_saved_tag);
}

static void
save_one (uint64_t *place, uintptr_t granule, void *data)
{
  struct ccfi_saved_tags *saved = data;
  uint64_t tag = ccfi_tag_read (place);
  if (ccfi_tag_slot (tag, granule) - saved->start >= saved->size
      || saved->count == saved->capacity)
    return;
  saved->tags[saved->count++] = (struct ccfi_saved_tag){ tag, granule };
  if (saved->dropped)
    ccfi_tag_write (place, 0);
}

bool
ccfi_save_tags (uintptr_t start, size_t size, bool drop,
		struct ccfi_saved_tags **saved)
{
  size_t count = ccfi_count_tags (start, size);
  *saved = count ? ccfi_borrow (room_for (count)) : NULL;
  if (!*saved)
    return count == 0;
  **saved = (struct ccfi_saved_tags){ start, size, 0, count, drop };
  ccfi_table_visit (start, size, false, save_one, *saved);
  return true;
}

void
ccfi_release_tags (struct ccfi_saved_tags *saved)
{
  ccfi_give_back (saved, room_for (saved->capacity));
}
