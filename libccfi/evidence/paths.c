/* Following the edges that the modules of the process have recorded.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/paths.h"

#include "libccfi/modules/index.h"
#include "libccfi/modules/records.h"

static size_t
end_count (const struct ccfi_node_record *edges)
{
  return ccfi_record_words (edges->word) - sizeof *edges / sizeof (uint32_t);
}

uint32_t
ccfi_users_node (const struct ccfi_module *module)
{
  return ccfi_node (CCFI_NODE_PLACE, ccfi_mix (module->start, 0) >> 32);
}

struct walk
{
  struct ccfi_nodes *set;
  unsigned labels;
  const struct ccfi_module *module;
  struct ccfi_index index; /* Of its edges.  */
};

CCFI_COLD static bool
follow_edges (const struct ccfi_node_record *edges, void *data)
{
  const struct walk *walk = data;
  if (edges->word >> CCFI_RECORD_DETAIL_SHIFT & walk->labels
      && ccfi_nodes_have_p (walk->set, edges->node))
    for (size_t i = 0; i < end_count (edges); i++)
      ccfi_nodes_add (walk->set,
		      edges->contents[i] == ccfi_place_node (CCFI_PLACE_USERS)
			  ? ccfi_users_node (walk->module)
			  : edges->contents[i]);
  return false;
}

static bool
follow_indexed (uintptr_t edges, void *walk)
{
  return follow_edges ((const struct ccfi_node_record *)edges, walk);
}

/* Return whether the set has moved, which ends a walk over its nodes.  */
static bool
follow_node (uint32_t node, void *data)
{
  struct walk *walk = data;
  size_t capacity = walk->set->capacity;
  ccfi_indexed_any (&walk->index, node, follow_indexed, walk);
  return walk->set->capacity != capacity;
}

static bool
index_edges (const struct ccfi_node_record *edges, void *indexer)
{
  ccfi_index_item (indexer, edges->node, (uintptr_t)edges);
  return false;
}

static void
enumerate_edges (const struct ccfi_module *module,
		 struct ccfi_indexer *indexer)
{
  ccfi_edges_any (module, index_edges, indexer);
}

static bool
follow_module (const struct ccfi_module *module, void *data)
{
  static const struct ccfi_list edges
      = { CCFI_CLAIM_LISTED_EDGES, enumerate_edges };
  struct walk *walk = data;
  walk->module = module;
  if (!module->records)
    return false;
  if (ccfi_index_find (module, &edges, &walk->index))
    ccfi_node_any (walk->set, follow_node, walk);
  else
    ccfi_edges_any (module, follow_edges, walk);
  return false;
}

void
ccfi_follow (struct ccfi_nodes *set, unsigned labels)
{
  for (size_t before = 0; set->count != before;)
    {
      before = set->count;
      ccfi_module_any (follow_module,
		       &(struct walk){ .set = set, .labels = labels });
    }
}

struct listing
{
  uint32_t list;
  ccfi_node_test *test;
  void *data;
};

static bool
test_listed (const struct ccfi_node_record *edges, void *data)
{
  const struct listing *listing = data;
  if (edges->node == listing->list
      && edges->word >> CCFI_RECORD_DETAIL_SHIFT & CCFI_EDGE_LISTS)
    for (size_t i = 0; i < end_count (edges); i++)
      if (listing->test (edges->contents[i], listing->data))
	return true;
  return false;
}

bool
ccfi_listed_any (const struct ccfi_module *module, enum ccfi_place list,
		 ccfi_node_test *test, void *data)
{
  return ccfi_edges_any (
      module, test_listed,
      &(struct listing){ ccfi_place_node (list), test, data });
}

static bool
same_node_p (uint32_t node, void *wanted)
{
  return node == *(const uint32_t *)wanted;
}

bool
ccfi_lists_p (const struct ccfi_module *module, enum ccfi_place list,
	      uint32_t node)
{
  return ccfi_listed_any (module, list, same_node_p, &node);
}
