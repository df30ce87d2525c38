/* Growing and walking the tag table.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/table.h"

#include "libccfi/support/memory.h"
#include "libccfi/support/spare-stack.h"

_Static_assert (CCFI_LEAF_BITS + CCFI_NODE_LEVELS * CCFI_NODE_BITS
		    == CCFI_ADDRESS_BITS + 1,
		"CCFI_NODE_LINKS links of the root span two planes");

/* Owners in the front that are no page.  */
enum
{
  BEING_FILLED = 1,
  VACANT
};

static struct ccfi_front_entry *
front_entry_of (uintptr_t address)
{
  return &ccfi_tables ()
	      ->front[address / CCFI_PAGE_SIZE % (1 << CCFI_FRONT_BITS)];
}

/* Return the front's entry for ADDRESS if this call is the one to fill it.  */
static struct ccfi_front_entry *
claim_front (uintptr_t address)
{
  if (address >> CCFI_ADDRESS_BITS)
    return NULL;
  struct ccfi_front_entry *entry = front_entry_of (address);
  uintptr_t owner = __atomic_load_n (&entry->owner, __ATOMIC_RELAXED);
  return (!owner || owner == VACANT)
		 && __atomic_compare_exchange_n (
		     &entry->owner, &owner, BEING_FILLED, false,
		     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)
	     ? entry
	     : NULL;
}

enum
{
  /* In the addresses that a node of leaves covers, and a bit of its summary.
   */
  NODE_SPAN_BITS = CCFI_LEAF_BITS + CCFI_NODE_BITS,
  PART_BITS = NODE_SPAN_BITS - 6
};

static uint64_t *
summary_of (uintptr_t address)
{
  return &ccfi_tables ()->summaries[ccfi_function_index (
      address >> NODE_SPAN_BITS, CCFI_SUMMARY_BITS)];
}

static unsigned
part_of (uintptr_t address)
{
  return (address >> PART_BITS) % 64;
}

/* Return the link to the leaf of ADDRESS, or null if POPULATE cannot make the
   nodes above it.  */
static void **
link_to_leaf (uintptr_t address, __typeof__ (ccfi_populate) *populate)
{
  void **node = ccfi_tables ()->root;
  for (int level = CCFI_NODE_LEVELS - 1; node && level; level--)
    node = populate (&node[ccfi_link_index (address, level)],
		     CCFI_NODE_LINKS * sizeof *node);
  return node ? &node[ccfi_link_index (address, 0)] : NULL;
}

/* The first word of a parked leaf may have one of these, which no tag is.  */
#define IDLE UINT64_MAX
#define DOOMED (UINT64_MAX - 1)

/* Return what that was.  */
static uint64_t
change_if_idle (uint64_t *leaf, uint64_t state)
{
  uint64_t found = IDLE;
  __atomic_compare_exchange_n (leaf, &found, state, false, __ATOMIC_ACQ_REL,
			       __ATOMIC_ACQUIRE);
  return found;
}

/* Return the leaf that ADDRESS's page has parked, if it can have that back. */
static void *
old_leaf (uintptr_t address)
{
  uint64_t *leaf = address >> CCFI_ADDRESS_BITS
		       ? NULL
		       : ccfi_leaf_of (address | CCFI_PARKED_LEAVES);
  return leaf && change_if_idle (leaf, 0) != DOOMED ? leaf : NULL;
}

/* Leaves whose first tags are in the same lane share a block.  A race wastes
   only a leaf that was never written.  */
static void *
new_leaf (uintptr_t address)
{
  static void *second_leaves[2];
  void **spare = &second_leaves[address / CCFI_GRANULE % 2];
  void *leaf = __atomic_exchange_n (spare, NULL, __ATOMIC_ACQUIRE);
  if (!leaf)
    __atomic_store_n (spare,
		      (char *)ccfi_populate (&leaf, CCFI_LEAF_BLOCK_SIZE)
			  + CCFI_LANE_SIZE,
		      __ATOMIC_RELEASE);
  return leaf;
}

static bool
add_leaf (uintptr_t address)
{
  __atomic_store_n (&ccfi_tables ()->grown, true, __ATOMIC_RELAXED);
  unsigned plane = (address >> CCFI_ADDRESS_BITS) % CCFI_PLANES;
  if (plane >= CCFI_FIRST_DATA_PLANE)
    __atomic_fetch_or (&ccfi_tables ()->data_planes, 1U << plane,
		       __ATOMIC_RELAXED);
  __atomic_fetch_or (summary_of (address), (uint64_t)1 << part_of (address),
		     __ATOMIC_RELAXED);

  struct ccfi_front_entry *entry = claim_front (address);
  void *leaf = old_leaf (address);
  leaf = ccfi_link_first (link_to_leaf (address, ccfi_populate),
			  leaf ? leaf : new_leaf (address));
  if (entry)
    {
      entry->leaf = leaf;
      __atomic_store_n (&entry->owner,
			(address & -CCFI_PAGE_SIZE) + CCFI_FRONT_BIAS,
			__ATOMIC_RELEASE);
    }
  return true;
}

uint64_t *
ccfi_table_grow (uintptr_t address)
{
  ccfi_test_with_room (add_leaf, address);
  return ccfi_table_find (address);
}

uintptr_t
ccfi_park_leaf (uintptr_t page)
{
  void **parked = link_to_leaf (page | CCFI_PARKED_LEAVES, ccfi_try_populate);
  if (!parked || __atomic_load_n (parked, __ATOMIC_RELAXED))
    return 0;
  struct ccfi_front_entry *entry = front_entry_of (page);
  if (__atomic_load_n (&entry->owner, __ATOMIC_RELAXED)
      == page + CCFI_FRONT_BIAS)
    __atomic_store_n (&entry->owner, VACANT, __ATOMIC_RELEASE);
  uint64_t *leaf = __atomic_exchange_n (link_to_leaf (page, ccfi_populate),
					NULL, __ATOMIC_ACQ_REL);
  __atomic_store_n (parked, leaf, __ATOMIC_RELEASE);

  /* Two threads that park both at once may leave them idle.  */
  if (change_if_idle ((uint64_t *)((uintptr_t)leaf ^ CCFI_LANE_SIZE), DOOMED)
      == IDLE)
    return (uintptr_t)leaf & -CCFI_PAGE_SIZE;
  ccfi_tag_write (leaf, IDLE);
  return 0;
}

void
ccfi_spare_block (uintptr_t block)
{
  for (uintptr_t leaf = block; leaf < block + CCFI_PAGE_SIZE;
       leaf += CCFI_LANE_SIZE)
    if (ccfi_tag_read ((uint64_t *)leaf) == DOOMED)
      ccfi_tag_write ((uint64_t *)leaf, 0);
}

/* Return the first multiple of 1 << BITS above ADDRESS.  */
static uintptr_t
next_boundary (uintptr_t address, int bits)
{
  return ((address >> bits) + 1) << bits;
}

/* Return an address up to which there is no leaf from ADDRESS on: ADDRESS
   itself if it has one.  It is of no use to look beyond END.  */
static uintptr_t
skip_some (uintptr_t address, uintptr_t end)
{
  void **node = ccfi_tables ()->root;
  for (int level = CCFI_NODE_LEVELS - 1; level; level--)
    {
      node = __atomic_load_n (&node[ccfi_link_index (address, level)],
			      __ATOMIC_ACQUIRE);
      if (!node)
	return next_boundary (address,
			      CCFI_LEAF_BITS + level * CCFI_NODE_BITS);
    }

  uint64_t parts = __atomic_load_n (summary_of (address), __ATOMIC_RELAXED)
		   >> part_of (address);
  if (!parts)
    return next_boundary (address, NODE_SPAN_BITS);
  if (parts % 2 == 0)
    return ((address >> PART_BITS) + __builtin_ctzl (parts)) << PART_BITS;

  if (end > next_boundary (address, PART_BITS))
    end = next_boundary (address, PART_BITS);
  void **link = &node[ccfi_link_index (address, 0)];
  while (address < end && !__atomic_load_n (link++, __ATOMIC_RELAXED))
    address = next_boundary (address, CCFI_LEAF_BITS);
  return address;
}

size_t
ccfi_table_gap (uintptr_t address, size_t most)
{
  uintptr_t end = address + most * CCFI_GRANULE;
  uintptr_t next = address;
  for (uintptr_t before = end; next < end && next != before;)
    {
      before = next;
      next = skip_some (next, end);
    }
  return next < end ? (next - address) / CCFI_GRANULE : most;
}

struct data_walk
{
  unsigned planes;
  bool backwards;
  ccfi_tag_visitor *visit;
  void *data;
};

/* Visit the protected data in COUNT granules at START, which are in one page.
 */
static void
visit_data_row (const struct data_walk *walk, uintptr_t start, size_t count)
{
  uint64_t *leaves[CCFI_GRANULE];
  bool any = false;
  for (int offset = 0; offset < CCFI_GRANULE; offset++)
    {
      int plane = CCFI_FIRST_DATA_PLANE + offset;
      uint64_t *leaf = walk->planes >> plane & 1
			   ? ccfi_leaf_of (CCFI_PLANE (plane) | start)
			   : NULL;
      bool tagged = leaf && ccfi_tagged_granules_p (leaf, start, count);
      leaves[offset] = tagged ? leaf : NULL;
      any |= tagged;
    }
  for (size_t i = 0, size = count * CCFI_GRANULE; any && i < size; i++)
    {
      uintptr_t slot = start + (walk->backwards ? size - 1 - i : i);
      uint64_t *leaf = leaves[slot % CCFI_GRANULE];
      if (leaf && ccfi_tag_read (ccfi_place_in (leaf, slot)))
	walk->visit (ccfi_place_in (leaf, slot), slot & -CCFI_GRANULE,
		     walk->data);
    }
}

/* Return how many of COUNT granules at START have a leaf in none of PLANES. */
static size_t
gap_in_planes (unsigned planes, uintptr_t start, size_t count)
{
  for (int plane = CCFI_FIRST_DATA_PLANE; plane < CCFI_PLANES; plane++)
    if (planes >> plane & 1)
      count = ccfi_table_gap (CCFI_PLANE (plane) | start, count);
  return count;
}

void
ccfi_data_visit (uintptr_t start, size_t size, bool backwards,
		 ccfi_tag_visitor *visit, void *data)
{
  const size_t row = 64;
  struct data_walk walk
      = { ccfi_tables ()->data_planes, backwards, visit, data };
  size_t first = start / CCFI_GRANULE;
  size_t end = (start + size - 1) / CCFI_GRANULE + 1;
  while (first < end)
    {
      size_t count = backwards ? (end - 1) % row + 1 : row - first % row;
      if (count > end - first)
	count = end - first;
      if (backwards)
	{
	  end -= count;
	  visit_data_row (&walk, end * CCFI_GRANULE, count);
	}
      else
	{
	  visit_data_row (&walk, first * CCFI_GRANULE, count);
	  first += count;
	  if (first * CCFI_GRANULE % CCFI_PAGE_SIZE == 0)
	    first += gap_in_planes (walk.planes, first * CCFI_GRANULE,
				    end - first);
	}
    }
}

/* NODE, at LEVEL, covers the addresses from START on.  VISIT may be null.
   Return the number of its leaves.  */
static size_t
visit_node (void **node, int level, uintptr_t start, ccfi_tag_visitor *visit,
	    void *data)
{
  if (level < 0)
    {
      if (start / CCFI_PLANE (1) == CCFI_PARKED_LEAVES / CCFI_PLANE (1))
	return 0;
      if (visit)
	ccfi_plane_visit (start & -CCFI_PLANE (1), start % CCFI_PLANE (1),
			  CCFI_PAGE_SIZE, false, visit, data);
      return 1;
    }
  size_t leaves = 0;
  size_t links
      = node == ccfi_tables ()->root ? CCFI_ROOT_LINKS : CCFI_NODE_LINKS;
  for (uintptr_t i = 0; i < links; i++)
    if (node[i])
      leaves += visit_node (
	  node[i], level - 1,
	  start | i << (CCFI_LEAF_BITS + level * CCFI_NODE_BITS), visit, data);
  return leaves;
}

size_t
ccfi_table_leaves (void)
{
  return visit_node (ccfi_tables ()->root, CCFI_NODE_LEVELS - 1, 0, NULL,
		     NULL);
}

void
ccfi_table_visit_all (ccfi_tag_visitor *visit, void *data)
{
  /* The root is large, and in most programs still untouched.  */
  if (ccfi_tables ()->grown)
    visit_node (ccfi_tables ()->root, CCFI_NODE_LEVELS - 1, 0, visit, data);
}
