/* Walking the tag table.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/walk.h"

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

  uint64_t parts
      = __atomic_load_n (ccfi_summary_of (address), __ATOMIC_RELAXED)
	>> ccfi_part_of (address);
  if (!parts)
    return next_boundary (address, CCFI_NODE_SPAN_BITS);
  if (parts % 2 == 0)
    return ((address >> CCFI_PART_BITS) + __builtin_ctzl (parts))
	   << CCFI_PART_BITS;

  if (end > next_boundary (address, CCFI_PART_BITS))
    end = next_boundary (address, CCFI_PART_BITS);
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
