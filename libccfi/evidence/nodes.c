/* A set of the graph's nodes: a hash table that is at most half full.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/nodes.h"

#include "libccfi/support/memory.h"

#include <string.h>

/* So that a check seldom needs mmap, which a sandbox may forbid.  */
struct ccfi_spare_table
{
  bool taken;
  uint32_t table[1 << 12];
};

enum
{
  SPARES = 8
};

void
ccfi_nodes_start (void)
{
  ccfi_state.spare_tables
      = ccfi_map (SPARES * sizeof *ccfi_state.spare_tables);
}

static uint32_t *
new_table (size_t capacity)
{
  struct ccfi_spare_table *spares = ccfi_state.spare_tables;
  for (size_t i = 0; capacity == ARRAY_LENGTH (spares->table) && i < SPARES;
       i++)
    if (!__atomic_exchange_n (&spares[i].taken, true, __ATOMIC_ACQUIRE))
      return memset (spares[i].table, 0, sizeof spares->table);
  return ccfi_map (capacity * sizeof *spares->table);
}

static size_t
capacity_of (const struct ccfi_nodes *set)
{
  return set->capacity ? set->capacity : ARRAY_LENGTH (set->few);
}

static uint32_t *
table_of (const struct ccfi_nodes *set)
{
  return set->capacity ? set->table : (uint32_t *)set->few;
}

/* Return where NODE is, or would go.  */
static uint32_t *
place_of (const struct ccfi_nodes *set, uint32_t node)
{
  uint32_t *table = table_of (set);
  size_t mask = capacity_of (set) - 1;
  size_t index = ccfi_mix (node, 0) >> 32 & mask;
  while (table[index] && table[index] != node)
    index = (index + 1) & mask;
  return &table[index];
}

bool
ccfi_nodes_have_p (const struct ccfi_nodes *set, uint32_t node)
{
  return *place_of (set, node) != 0;
}

static bool
copy_node (uint32_t node, void *set)
{
  *place_of (set, node) = node;
  return false;
}

static void
grow (struct ccfi_nodes *set)
{
  const size_t least = ARRAY_LENGTH (ccfi_state.spare_tables->table);
  struct ccfi_nodes larger
      = { .count = set->count,
	  .capacity = set->capacity ? 4 * set->capacity : least };
  larger.table = new_table (larger.capacity);
  ccfi_node_any (set, copy_node, &larger);
  ccfi_nodes_release (set);
  *set = larger;
}

bool
ccfi_nodes_add (struct ccfi_nodes *set, uint32_t node)
{
  if (ccfi_nodes_have_p (set, node))
    return false;
  if (++set->count > capacity_of (set) / 2)
    grow (set);
  *place_of (set, node) = node;
  return true;
}

bool
ccfi_node_any (const struct ccfi_nodes *set, ccfi_node_test *test, void *data)
{
  const uint32_t *table = table_of (set);
  for (size_t i = 0; i < capacity_of (set); i++)
    if (table[i] && test (table[i], data))
      return true;
  return false;
}

void
ccfi_nodes_release (struct ccfi_nodes *set)
{
  struct ccfi_spare_table *spares = ccfi_state.spare_tables;
  for (size_t i = 0; i < SPARES; i++)
    if (set->table == spares[i].table)
      {
	__atomic_store_n (&spares[i].taken, false, __ATOMIC_RELEASE);
	return;
      }
  if (set->capacity)
    ccfi_unmap (set->table, set->capacity * sizeof *set->table);
}
