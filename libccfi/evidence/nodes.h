/* A set of the graph's nodes.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_NODES_H
#define CCFI_NODES_H

#include "libccfi/support/runtime.h"

/* It starts as all zeros, and must be released.  */
struct ccfi_nodes
{
  size_t count;
  size_t capacity; /* Of TABLE, or 0 while FEW is enough.  */
  uint32_t *table;
  uint32_t few[32];
};

void ccfi_nodes_start (void);

bool ccfi_nodes_have_p (const struct ccfi_nodes *set, uint32_t node);

/* Return whether NODE is new.  */
bool ccfi_nodes_add (struct ccfi_nodes *set, uint32_t node);

typedef bool ccfi_node_test (uint32_t node, void *data);

/* Whether TEST holds for one of SET's nodes.  */
bool ccfi_node_any (const struct ccfi_nodes *set, ccfi_node_test *test,
		    void *data);

void ccfi_nodes_release (struct ccfi_nodes *set);

#endif
