/* Giving pages their leaves in the tag table, and taking them away.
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
  __atomic_fetch_or (ccfi_summary_of (address),
		     (uint64_t)1 << ccfi_part_of (address), __ATOMIC_RELAXED);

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
