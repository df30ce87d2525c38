/* Once memory has moved, another thread may get its old place and write other
   tags there.  So they are copied out of the table first.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SAVED_TAGS_H
#define CCFI_SAVED_TAGS_H

#include "libccfi/tags/tags.h"

struct ccfi_saved_tag
{
  uint64_t tag;
  uintptr_t granule;
};

struct ccfi_saved_tags
{
  uintptr_t start;
  size_t size;
  size_t count;
  size_t capacity;
  bool dropped; /* From the table.  */
  struct ccfi_saved_tag tags[];
};

/* Set *SAVED to the tags of the slots that start in the SIZE bytes at START,
   or to null if there are none, and DROP them if so asked.  Return false for
   lack of memory.  */
bool ccfi_save_tags (uintptr_t start, size_t size, bool drop,
		     struct ccfi_saved_tags **saved);
void ccfi_release_tags (struct ccfi_saved_tags *saved);

static inline void
ccfi_restore_tag (const struct ccfi_saved_tag *saved)
{
  uintptr_t slot = ccfi_tag_slot (saved->tag, saved->granule);
  ccfi_tag_write (ccfi_table_place (ccfi_tag_key (slot, saved->tag)),
		  saved->tag);
}

/* Return how many tags the SIZE bytes at START touch.  */
size_t ccfi_count_tags (uintptr_t start, size_t size);

#endif
