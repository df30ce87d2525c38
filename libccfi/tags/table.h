/* The tag table: one 64-bit word for each 8 bytes of the address space, in a
   radix tree that grows with use.  It is lock-free and it is not trusted: a
   word means something only after the vault has verified it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_TABLE_H
#define CCFI_TABLE_H

#include "libccfi/support/runtime.h"

/* Most objects are aligned to 16 bytes, so a page's tags often fill only one
   lane, which is half a page.  Two leaves therefore share a block of four
   pages: their even lanes, their odd lanes, and the predecessors of both.  */
enum
{
  CCFI_LANE_SIZE = CCFI_PAGE_SIZE / 2,
  CCFI_LEAF_BLOCK_SIZE = 4 * CCFI_PAGE_SIZE,
  /* In words.  */
  CCFI_TO_ODD_LANE = CCFI_PAGE_SIZE / CCFI_GRANULE,
  CCFI_TO_PREDECESSOR = 2 * CCFI_TO_ODD_LANE
};

enum
{
  CCFI_NODE_LINKS = 1 << CCFI_NODE_BITS,
  CCFI_PLANES = 16,
  CCFI_ROOT_LINKS = CCFI_NODE_LINKS / 2 * CCFI_PLANES
};

/* A key is an address in one of several planes.  Plane 0 has the tags of
   pointers, and plane 1 a second tag for the initial value of a static.  The
   leaf of a page that has been freed waits in plane 2.  Small protected
   scalars share granules, so each byte offset has a plane.  */
#define CCFI_PLANE(number) ((uintptr_t)(number) << CCFI_ADDRESS_BITS)
#define CCFI_INITIAL_TAGS CCFI_PLANE (1)
#define CCFI_PARKED_LEAVES CCFI_PLANE (2)
#define CCFI_FIRST_DATA_PLANE 8

enum
{
  CCFI_FACT_LEVELS = 8,
  CCFI_SUMMARY_BITS = 8
};

/* A short way to the leaf of a page in plane 0.  The first page to have one
   keeps its entry, so threads never fight over it.  */
struct ccfi_front_entry
{
  /* The page, with the bias.  0 only if no page that goes here has a leaf.  */
  uintptr_t owner;
  uint64_t *leaf;
};

/* The roots of all that has a MAC.  */
struct ccfi_tables
{
  /* Where a static program loads ld.so: the distance to the program's.  */
  intptr_t in_use;
  bool claimed; /* By a runtime that has started.  */
  bool grown;
  unsigned data_planes; /* A bit for each one in use.  */
  void *facts[CCFI_FACT_LEVELS];
  struct ccfi_front_entry front[1 << CCFI_FRONT_BITS];
  void *root[CCFI_ROOT_LINKS];
  /* By ccfi_function_index: the MAC of a fact that one is callable.  */
  uint64_t callable_tags[1 << CCFI_CALLABLE_TAG_BITS];
  /* For a node of leaves: a bit for each 64th of it that has one.  Nodes that
     share a word only waste time.  */
  uint64_t summaries[1 << CCFI_SUMMARY_BITS];
};

CCFI_CHECK_OFFSET (0, struct ccfi_tables, in_use);
CCFI_CHECK_OFFSET (CCFI_TABLES_DATA_PLANES, struct ccfi_tables, data_planes);
CCFI_CHECK_OFFSET (CCFI_TABLES_FRONT, struct ccfi_tables, front);
CCFI_CHECK_OFFSET (CCFI_TABLES_ROOT, struct ccfi_tables, root);
CCFI_CHECK_OFFSET (CCFI_TABLES_CALLABLE_TAGS, struct ccfi_tables,
		   callable_tags);

/* Ask once: whether no other runtime has used the tables before this one.  */
static inline bool
ccfi_first_runtime_p (void)
{
  return !__atomic_exchange_n (&ccfi_tables ()->claimed, true,
			       __ATOMIC_RELAXED);
}

static inline size_t
ccfi_link_index (uintptr_t address, int level)
{
  return (address >> (CCFI_LEAF_BITS + level * CCFI_NODE_BITS))
	 % (level == CCFI_NODE_LEVELS - 1 ? CCFI_ROOT_LINKS : CCFI_NODE_LINKS);
}

/* Return the leaf of ADDRESS's page, or null if that has no tags.  */
static inline uint64_t *
ccfi_leaf_of (uintptr_t address)
{
  void **node = ccfi_tables ()->root;
#pragma GCC unroll 3
  for (int level = CCFI_NODE_LEVELS - 1; level >= 0; level--)
    {
      node = __atomic_load_n (&node[ccfi_link_index (address, level)],
			      __ATOMIC_ACQUIRE);
      if (!node)
	return NULL;
    }
  return (uint64_t *)node;
}

static inline uint64_t *
ccfi_place_in (uint64_t *leaf, uintptr_t address)
{
  size_t granule = address % CCFI_PAGE_SIZE / CCFI_GRANULE;
  return leaf + granule % 2 * CCFI_TO_ODD_LANE + granule / 2;
}

/* Return the place of ADDRESS's tag, or null if its page has no tags.  */
static inline uint64_t *
ccfi_table_find (uintptr_t address)
{
  uint64_t *leaf = ccfi_leaf_of (address);
  return leaf ? ccfi_place_in (leaf, address) : NULL;
}

uint64_t *ccfi_table_grow (uintptr_t address);

/* Park the leaf of PAGE, which the caller owns and which has one with no tags,
   unless that was done before.  If the other leaf of its block is parked too,
   return the block, else 0.  Neither is used again until the block has been
   discarded, or spared.  */
uintptr_t ccfi_park_leaf (uintptr_t page);
void ccfi_spare_block (uintptr_t block);

/* Return the number of leaves, in all planes.  */
size_t ccfi_table_leaves (void);

/* Return the place of ADDRESS's tag, making room for it if need be.  */
static inline uint64_t *
ccfi_table_place (uintptr_t address)
{
  uint64_t *place = ccfi_table_find (address);
  return likely (place) ? place : ccfi_table_grow (address);
}

static inline uint64_t
ccfi_tag_read (const uint64_t *place)
{
  return __atomic_load_n (place, __ATOMIC_ACQUIRE);
}

static inline void
ccfi_tag_write (uint64_t *place, uint64_t tag)
{
  __atomic_store_n (place, tag, __ATOMIC_RELEASE);
}

/* Return ADDRESS's tag, or 0.  */
static inline uint64_t
ccfi_table_get (uintptr_t address)
{
  const uint64_t *place = ccfi_table_find (address);
  return place ? ccfi_tag_read (place) : 0;
}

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

#endif
