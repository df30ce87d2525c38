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

enum
{
  /* In the addresses that a node of leaves covers, and a bit of its summary.
   */
  CCFI_NODE_SPAN_BITS = CCFI_LEAF_BITS + CCFI_NODE_BITS,
  CCFI_PART_BITS = CCFI_NODE_SPAN_BITS - 6
};

static inline uint64_t *
ccfi_summary_of (uintptr_t address)
{
  return &ccfi_tables ()->summaries[ccfi_function_index (
      address >> CCFI_NODE_SPAN_BITS, CCFI_SUMMARY_BITS)];
}

static inline unsigned
ccfi_part_of (uintptr_t address)
{
  return (address >> CCFI_PART_BITS) % 64;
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

#endif
