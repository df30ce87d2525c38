/* Following the edges that the modules of the process have recorded.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PATHS_H
#define CCFI_PATHS_H

#include "libccfi/evidence/nodes.h"
#include "libccfi/include/graph.h"
#include "libccfi/modules/modules.h"

/* Add to SET all that it leads to, by edges with any of LABELS.  */
void ccfi_follow (struct ccfi_nodes *set, unsigned labels);

/* Return the node that stands there for MODULE's CCFI_PLACE_USERS.  */
uint32_t ccfi_users_node (const struct ccfi_module *module);

/* Whether TEST holds for a node that MODULE lists in the place LIST.  */
bool ccfi_listed_any (const struct ccfi_module *module, enum ccfi_place list,
		      ccfi_node_test *test, void *data);

/* Whether MODULE lists NODE there.  */
bool ccfi_lists_p (const struct ccfi_module *module, enum ccfi_place list,
		   uint32_t node);

#endif
