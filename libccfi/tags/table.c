/* Growing and walking the tag table.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/table.h"

#include "libccfi/support/memory.h"

_Static_assert (CCFI_LEAF_BITS + CCFI_NODE_LEVELS * CCFI_NODE_BITS
		    == CCFI_ADDRESS_BITS + 1,
		"CCFI_NODE_LINKS links of the root span two planes");

/* Return the front's entry for ADDRESS if this call is the one to fill it.  */
static struct ccfi_front_entry *
claim_front (uintptr_t address)
{
  if (address >> CCFI_ADDRESS_BITS)
    return NULL;
  struct ccfi_front_entry *entry
      = &ccfi_tables ()
	     ->front[address / CCFI_PAGE_SIZE % (1 << CCFI_FRONT_BITS)];
  const uintptr_t no_page = 1;
  uintptr_t nobody = 0;
  return __atomic_compare_exchange_n (&entry->owner, &nobody, no_page, false,
				      __ATOMIC_RELAXED, __ATOMIC_RELAXED)
	     ? entry
	     : NULL;
}

uint64_t *
ccfi_table_grow (uintptr_t address)
{
  __atomic_store_n (&ccfi_tables ()->grown, true, __ATOMIC_RELAXED);
  unsigned plane = (address >> CCFI_ADDRESS_BITS) % CCFI_PLANES;
  if (plane >= CCFI_FIRST_DATA_PLANE)
    __atomic_fetch_or (&ccfi_tables ()->data_planes, 1U << plane,
		       __ATOMIC_RELAXED);

  struct ccfi_front_entry *entry = claim_front (address);
  void **node = ccfi_tables ()->root;
  for (int level = CCFI_NODE_LEVELS - 1; level >= 0; level--)
    node = ccfi_populate (&node[ccfi_link_index (address, level)],
			  level ? CCFI_NODE_LINKS * sizeof *node
				: CCFI_LEAF_SIZE);
  if (entry)
    {
      uintptr_t page = address & -CCFI_PAGE_SIZE;
      entry->distance_to_leaf = (intptr_t)((uintptr_t)node - page);
      __atomic_store_n (&entry->owner, page + CCFI_PAGE_SIZE - CCFI_GRANULE,
			__ATOMIC_RELEASE);
    }
  return (uint64_t *)node + address % CCFI_PAGE_SIZE / CCFI_GRANULE;
}

size_t
ccfi_table_gap (uintptr_t address, size_t most)
{
  void **node = ccfi_tables ()->root;
  int level = CCFI_NODE_LEVELS - 1;
  while (level
	 && (node = __atomic_load_n (&node[ccfi_link_index (address, level)],
				     __ATOMIC_ACQUIRE)))
    level--;
  size_t span = (size_t)1 << (CCFI_LEAF_BITS + level * CCFI_NODE_BITS);
  size_t gap = (span - address % span) / CCFI_GRANULE;
  return gap < most ? gap : most;
}

void
ccfi_data_visit (uintptr_t start, size_t size, bool backwards,
		 ccfi_tag_visitor *visit, void *data)
{
  for (int plane = CCFI_FIRST_DATA_PLANE; plane < CCFI_PLANES; plane++)
    if (ccfi_tables ()->data_planes >> plane & 1)
      ccfi_plane_visit (CCFI_PLANE (plane), start, size, backwards, visit,
			data);
}

/* NODE, at LEVEL, covers the addresses from START on.  VISIT may be null.
   Return the number of its leaves.  */
static size_t
visit_node (void **node, int level, uintptr_t start, ccfi_tag_visitor *visit,
	    void *data)
{
  if (level < 0)
    {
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
