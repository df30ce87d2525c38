/* Finding and clearing the tags of a range of addresses.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_WALK_H
#define CCFI_WALK_H

#include "libccfi/tags/table.h"

/* Tags that lie side by side in a lane.  They are read and cleared several at
   a time, so they must be of memory that the caller is copying or freeing.  */
struct ccfi_stretch
{
  uint64_t *first;
  size_t count;
};

typedef uint64_t
    __attribute__ ((vector_size (16), aligned (8), may_alias)) ccfi_two_tags;

/* Of COUNT granules at START, in LEAF's page, return every second one from
   number FIRST on, which is 0 or 1.  */
static inline struct ccfi_stretch
ccfi_stretch_of (uint64_t *leaf, uintptr_t start, size_t count, size_t first)
{
  return (struct ccfi_stretch){
    ccfi_place_in (leaf, start + first * CCFI_GRANULE), (count + 1 - first) / 2
  };
}

static inline bool
ccfi_any_tag_p (struct ccfi_stretch tags)
{
  const ccfi_two_tags *pairs = (const ccfi_two_tags *)tags.first;
  ccfi_two_tags seen = { 0, 0 };
  for (size_t i = 0; i < tags.count / 4; i++)
    seen |= pairs[2 * i] | pairs[2 * i + 1];
  for (size_t i = tags.count / 4 * 4; i < tags.count; i++)
    seen[0] |= tags.first[i];
  return seen[0] | seen[1];
}

/* Whether any of COUNT granules at START, in LEAF's page, has a tag.  */
static inline bool
ccfi_tagged_granules_p (uint64_t *leaf, uintptr_t start, size_t count)
{
  return ccfi_any_tag_p (ccfi_stretch_of (leaf, start, count, 0))
	 || ccfi_any_tag_p (ccfi_stretch_of (leaf, start, count, 1));
}

/* A stretch that has none is not written, so an unused lane takes no memory.
   From the first tag on, it is quicker to write than to look.  */
__attribute__ ((always_inline)) static inline void
ccfi_clear_stretch (struct ccfi_stretch tags)
{
  const size_t glance = 32;
  for (; tags.count > glance; tags.first += glance, tags.count -= glance)
    if (ccfi_any_tag_p ((struct ccfi_stretch){ tags.first, glance }))
      break;
  if (tags.count <= glance && !ccfi_any_tag_p (tags))
    return;
  for (size_t i = 0; i < tags.count / 2; i++)
    ((volatile ccfi_two_tags *)tags.first)[i] = (ccfi_two_tags){ 0, 0 };
  ccfi_tag_write (&tags.first[tags.count - 1], 0);
}

/* Drop the tags of COUNT granules at START, in LEAF's page.  */
__attribute__ ((always_inline)) static inline void
ccfi_clear_granules (uint64_t *leaf, uintptr_t start, size_t count)
{
  ccfi_clear_stretch (ccfi_stretch_of (leaf, start, count, 0));
  ccfi_clear_stretch (ccfi_stretch_of (leaf, start, count, 1));
}

/* Return how many granules from ADDRESS on are in pages with no leaf, up to
   MOST.  */
size_t ccfi_table_gap (uintptr_t address, size_t most);

/* Called with the place of a tag that is not 0, and its granule.  */
typedef void ccfi_tag_visitor (uint64_t *place, uintptr_t granule, void *data);

__attribute__ ((always_inline)) static inline void
ccfi_plane_visit (uintptr_t plane, uintptr_t start, size_t size,
		  bool backwards, ccfi_tag_visitor *visit, void *data)
{
  const size_t per_leaf = CCFI_PAGE_SIZE / CCFI_GRANULE;
  const size_t longest_row = 64;
  size_t first = start / CCFI_GRANULE;
  size_t last = (start + size - 1) / CCFI_GRANULE;
  size_t index = backwards ? last : first;
  ptrdiff_t step = backwards ? -1 : 1;
  for (size_t left = last - first + 1; left;)
    {
      size_t count
	  = backwards ? index % per_leaf + 1 : per_leaf - index % per_leaf;
      if (count > left)
	count = left;
      uint64_t *leaf = ccfi_leaf_of (plane | index * CCFI_GRANULE);
      if (!leaf && !backwards && left > 2 * per_leaf)
	count = ccfi_table_gap (plane | index * CCFI_GRANULE, left);
      /* One tag must not have us read all of its page a word at a time.  */
      if (leaf && count > longest_row)
	count = longest_row;
      uintptr_t low = (backwards ? index - (count - 1) : index) * CCFI_GRANULE;
      if (leaf && ccfi_tagged_granules_p (leaf, low, count))
	for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
	  {
	    uintptr_t granule = (index + i * step) * CCFI_GRANULE;
	    uint64_t *place = ccfi_place_in (leaf, granule);
	    if (ccfi_tag_read (place))
	      visit (place, granule, data);
	  }
      index += count * step;
      left -= count;
    }
}

/* In the order of their slots, whatever the plane.  */
void ccfi_data_visit (uintptr_t start, size_t size, bool backwards,
		      ccfi_tag_visitor *visit, void *data);

/* Visit the tags of the granules that SIZE bytes at START touch, from the
   last to the first if BACKWARDS.  Forwards, pages with no leaf are free.  */
__attribute__ ((always_inline)) static inline void
ccfi_table_visit (uintptr_t start, size_t size, bool backwards,
		  ccfi_tag_visitor *visit, void *data)
{
  if (size == 0 || (start | size) >> CCFI_ADDRESS_BITS)
    return;
  ccfi_plane_visit (0, start, size, backwards, visit, data);
  if (unlikely (
	  __atomic_load_n (&ccfi_tables ()->data_planes, __ATOMIC_RELAXED)))
    ccfi_data_visit (start, size, backwards, visit, data);
}

/* Visit every tag there is.  */
void ccfi_table_visit_all (ccfi_tag_visitor *visit, void *data);

/* Return the number of leaves, in all planes.  */
size_t ccfi_table_leaves (void);

#endif
