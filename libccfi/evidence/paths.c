/* Following the edges that the modules of the process have recorded.  There is
   no index: few programs ever ask, and the answers are kept as facts.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/paths.h"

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
};

static bool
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
follow_module (const struct ccfi_module *module, void *data)
{
  struct walk *walk = data;
  walk->module = module;
  return ccfi_edges_any (module, follow_edges, walk);
}

void
ccfi_follow (struct ccfi_nodes *set, unsigned labels)
{
  for (size_t before = 0; set->count != before;)
    {
      before = set->count;
      ccfi_module_any (follow_module, &(struct walk){ set, labels, NULL });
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
