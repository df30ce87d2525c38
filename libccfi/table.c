/* Growing and walking the tag table.
   SPDX-License-Identifier: MIT  */

#include "table.h"

#include "memory.h"

_Static_assert (CCFI_LEAF_BITS + CCFI_NODE_LEVELS * CCFI_NODE_BITS
		    == CCFI_ADDRESS_BITS + 1,
		"the table spans the address space twice");

void *ccfi_table_root[CCFI_NODE_LINKS];

uint64_t *
ccfi_table_grow (uintptr_t address)
{
  void **node = ccfi_table_root;
  for (int level = CCFI_NODE_LEVELS - 1; level >= 0; level--)
    node = ccfi_populate (&node[ccfi_link_index (address, level)],
			  level ? sizeof ccfi_table_root : CCFI_PAGE_SIZE);
  return (uint64_t *)node + address % CCFI_PAGE_SIZE / CCFI_GRANULE;
}

/* NODE, at LEVEL, covers the addresses from START on.  */
static void
visit_node (void **node, int level, uintptr_t start, ccfi_tag_visitor *visit,
	    void *data)
{
  if (level < 0)
    {
      ccfi_table_visit (start, CCFI_PAGE_SIZE, false, visit, data);
      return;
    }
  for (uintptr_t i = 0; i < CCFI_NODE_LINKS; i++)
    if (node[i])
      visit_node (node[i], level - 1,
		  start | i << (CCFI_LEAF_BITS + level * CCFI_NODE_BITS),
		  visit, data);
}

void
ccfi_table_visit_all (ccfi_tag_visitor *visit, void *data)
{
  visit_node (ccfi_table_root, CCFI_NODE_LEVELS - 1, 0, visit, data);
}
