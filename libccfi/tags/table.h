/* The tag table: one 64-bit word for each 8 bytes of the address space, in a
   radix tree that grows with use.  It is lock-free and it is not trusted: a
   word means something only after the vault has verified it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_TABLE_H
#define CCFI_TABLE_H

#include "libccfi/support/runtime.h"

enum
{
  /* A leaf holds the tags of one page, and then their predecessors.  */
  CCFI_LEAF_SIZE = 2 * CCFI_PAGE_SIZE,
  CCFI_NODE_LINKS = 1 << CCFI_NODE_BITS,
  CCFI_PLANES = 16,
  CCFI_ROOT_LINKS = CCFI_NODE_LINKS / 2 * CCFI_PLANES
};

/* A key is an address in one of several planes.  Plane 0 has the tags of
   pointers, and plane 1 a second tag for the initial value of a static.  Small
   protected scalars share granules, so each byte offset has a plane.  */
#define CCFI_PLANE(number) ((uintptr_t)(number) << CCFI_ADDRESS_BITS)
#define CCFI_INITIAL_TAGS CCFI_PLANE (1)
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
  /* The page's last granule.  0 only if no page that goes here has a leaf.  */
  uintptr_t owner;
  intptr_t distance_to_leaf;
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
  void *root[CCFI_ROOT_LINKS];
  /* By ccfi_function_index: the MAC of a fact that one is callable.  */
  uint64_t callable_tags[1 << CCFI_CALLABLE_TAG_BITS];
  struct ccfi_front_entry front[1 << CCFI_FRONT_BITS];
  /* For a node of leaves: a bit for each 64th of it that has one.  Nodes that
     share a word only waste time.  */
  uint64_t summaries[1 << CCFI_SUMMARY_BITS];
};

CCFI_CHECK_OFFSET (0, struct ccfi_tables, in_use);
CCFI_CHECK_OFFSET (CCFI_TABLES_DATA_PLANES, struct ccfi_tables, data_planes);
CCFI_CHECK_OFFSET (CCFI_TABLES_ROOT, struct ccfi_tables, root);
CCFI_CHECK_OFFSET (CCFI_TABLES_CALLABLE_TAGS, struct ccfi_tables,
		   callable_tags);

CCFI_CHECK_OFFSET (CCFI_TABLES_FRONT, struct ccfi_tables, front);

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

/* Return the place of ADDRESS's tag, or null if its page has no tags.  */
static inline uint64_t *
ccfi_table_find (uintptr_t address)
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
  return (uint64_t *)node + address % CCFI_PAGE_SIZE / CCFI_GRANULE;
}

uint64_t *ccfi_table_grow (uintptr_t address);

/* Return the number of pages that have had a tag, in all planes.  */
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

/* Whether any of the COUNT words at FIRST is not 0.  It reads several at a
   time, and only those of memory that the caller is copying or freeing.  */
static inline bool
ccfi_any_tag_p (const uint64_t *first, size_t count)
{
  typedef uint64_t
      __attribute__ ((vector_size (16), aligned (8), may_alias)) pair;
  const pair *pairs = (const pair *)first;
  pair seen = { 0, 0 };
  for (size_t i = 0; i < count / 4; i++)
    seen |= pairs[2 * i] | pairs[2 * i + 1];
  for (size_t i = count / 4 * 4; i < count; i++)
    seen[0] |= first[i];
  return seen[0] | seen[1];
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
      uint64_t *place = ccfi_table_find (plane | index * CCFI_GRANULE);
      if (!place && !backwards && left > 2 * per_leaf)
	count = ccfi_table_gap (plane | index * CCFI_GRANULE, left);
      /* One tag must not have us read all of its page a word at a time.  */
      if (place && count > longest_row)
	count = longest_row;
      if (place
	  && ccfi_any_tag_p (backwards ? place - (count - 1) : place, count))
	for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
	  if (ccfi_tag_read (place + i * step))
	    visit (place + i * step, (index + i * step) * CCFI_GRANULE, data);
      index += count * step;
      left -= count;
    }
}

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
