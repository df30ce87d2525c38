/* This unit's part of the graph of evidence; see libccfi/include/graph.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_EVIDENCE_GRAPH_H
#define CCFI_EVIDENCE_GRAPH_H

#include "plugin/gcc.h"

namespace ccfi
{

using node = uint32_t;

const unsigned copies = CCFI_EDGE_COPIES | CCFI_EDGE_CLONES;

/* What edges that only pass a buffer on say.  */
const unsigned passes_on = CCFI_EDGE_FILLS | CCFI_EDGE_OFFERS | copies;

/* And those between a type and its parts.  */
const unsigned all_labels = passes_on | CCFI_EDGE_TYPED;

inline node
node_named (ccfi_node_kind kind, const std::string &name)
{
  return ccfi_node (kind, ccfi_name_hash (name.c_str ()));
}

/* Likewise, and let ccfi-check know the name.  */
node listed_node (ccfi_node_kind kind, const std::string &name);

node symbol_node (tree decl);

void add_edge (node from, node to, unsigned labels);

void list_node (node member, ccfi_place list);
void list_symbol (tree decl, ccfi_place list);

/* Return the nodes to which edges with LABEL lead so far.  */
std::set<node> ends_of_edges (ccfi_edge_label label);

/* No other unit has edges to or from LINK.  */
node unit_local (node link);

/* Likewise, but those that see the same types have the same edges to it.  */
node from_declarations (node link);

/* Return the assembly for the blocks with the edges so far, or nothing.  */
std::string graph_as_records ();

} // namespace ccfi

#endif
