/* This unit's part of the graph of evidence.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/graph.h"

#include "plugin/names.h"

namespace ccfi
{
namespace
{

/* The labels of each edge, by its start and its end.  */
std::map<node, std::map<node, unsigned>> edges;
std::map<node, std::pair<ccfi_node_kind, std::string>> names;
std::set<node> local_nodes, common_nodes;

const size_t most_words = (1 << CCFI_RECORD_WORDS_SHIFT) - 1;

/* Return the local nodes to which LINKS lead from others.  */
std::set<node>
local_nodes_reached (const std::map<node, std::vector<node>> &links)
{
  std::set<node> reached;
  std::vector<node> pending;
  for (const auto &each : links)
    if (!local_nodes.count (each.first))
      pending.push_back (each.first);
  while (!pending.empty ())
    {
      auto onward = links.find (pending.back ());
      pending.pop_back ();
      if (onward != links.end ())
	for (node next : onward->second)
	  if (local_nodes.count (next) && reached.insert (next).second)
	    pending.push_back (next);
    }
  return reached;
}

/* Most local nodes lie on no path between two others.  */
void
drop_dead_ends ()
{
  std::map<node, std::vector<node>> forward, backward;
  for (const auto &[from, ends] : edges)
    for (const auto &end : ends)
      {
	forward[from].push_back (end.first);
	backward[end.first].push_back (from);
      }
  std::set<node> entered = local_nodes_reached (forward);
  std::set<node> left = local_nodes_reached (backward);
  for (node link : local_nodes)
    if (!entered.count (link) || !left.count (link))
      {
	edges.erase (link);
	for (node from : backward[link])
	  if (auto ends = edges.find (from); ends != edges.end ())
	    ends->second.erase (link);
      }
}

/* Add to WORDS as many records of KIND about SUBJECT as CONTENTS need.  */
void
add_records (std::vector<uint32_t> &words, unsigned kind, unsigned detail,
	     node subject, const std::vector<uint32_t> &contents)
{
  for (size_t done = 0; done < contents.size ();)
    {
      size_t count = std::min (contents.size () - done, most_words - 2);
      words.push_back (kind | (count + 2) << CCFI_RECORD_WORDS_SHIFT
		       | detail << CCFI_RECORD_DETAIL_SHIFT);
      words.push_back (subject);
      for (; count; count--)
	words.push_back (contents[done++]);
    }
}

std::vector<uint32_t>
words_of (const std::string &text)
{
  std::vector<uint32_t> words (text.size () / sizeof (uint32_t) + 1);
  memcpy (words.data (), text.data (), text.size ());
  return words;
}

/* Return the assembly for RECORDS, in a section with those ATTRIBUTES.  */
std::string
block (const std::string &attributes, std::vector<uint32_t> records)
{
  const size_t frame_words = 3, words_in_line = 8;
  uint32_t size = (records.size () + frame_words) * sizeof size;
  records.insert (records.begin (), { CCFI_BLOCK_MAGIC, size });
  records.push_back (size);
  std::string text = ".pushsection " CCFI_RECORDS_SECTION "," + attributes
		     + "\n\t.balign 4";
  for (size_t i = 0; i < records.size (); i++)
    text += (i % words_in_line ? ", " : "\n\t.long ")
	    + std::to_string (records[i]);
  return text + "\n\t.popsection\n\t";
}

/* Likewise for those that other units have too.  The linker keeps one copy;
   with LTO, the assembler does.  */
std::string
common_block (const std::vector<uint32_t> &records)
{
  uint64_t hash = 0;
  for (uint32_t word : records)
    hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15;
  std::string name = "ccfi." + std::to_string (hash);
  return ".ifndef .L" + name + "\n\t.set .L" + name + ", 1\n\t"
	 + block ("\"aGR\",@progbits," + name + ",comdat", records)
	 + ".endif\n\t";
}

} // namespace

node
listed_node (ccfi_node_kind kind, const std::string &name)
{
  node named = node_named (kind, name);
  names.try_emplace (named, kind, name);
  return named;
}

node
symbol_node (tree decl)
{
  /* A name from an asm label may have a version.  */
  std::string name = symbol_name (decl);
  return ccfi_symbol_node (name.substr (0, name.find ('@')).c_str ());
}

void
add_edge (node from, node to, unsigned labels)
{
  if (from && to && labels && (from != to || labels == CCFI_EDGE_LISTS))
    edges[from][to] |= labels;
}

void
list_node (node member, ccfi_place list)
{
  add_edge (ccfi_place_node (list), member, CCFI_EDGE_LISTS);
}

void
list_symbol (tree decl, ccfi_place list)
{
  list_node (symbol_node (decl), list);
}

std::set<node>
ends_of_edges (ccfi_edge_label label)
{
  std::set<node> found;
  for (const auto &each : edges)
    for (const auto &[to, labels] : each.second)
      if (labels & label)
	found.insert (to);
  return found;
}

node
unit_local (node link)
{
  local_nodes.insert (link);
  return link;
}

node
from_declarations (node link)
{
  common_nodes.insert (link);
  return unit_local (link);
}

std::string
graph_as_records ()
{
  drop_dead_ends ();
  std::string text;
  std::vector<uint32_t> own;
  std::set<node> linked;
  std::map<node, std::vector<uint32_t>> common;
  for (const auto &[from, ends] : edges)
    {
      std::map<unsigned, std::vector<node>> by_labels;
      for (const auto &[to, labels] : ends)
	if (common_nodes.count (to))
	  add_records (common[to], CCFI_RECORD_EDGES, labels, from, { to });
	else
	  by_labels[labels].push_back (to);
      for (const auto &[labels, targets] : by_labels)
	add_records (own, CCFI_RECORD_EDGES, labels, from, targets);
      for (const auto &end : ends)
	linked.insert ({ from, end.first });
    }
  for (const auto &[named, name] : names)
    if (linked.count (named))
      {
	std::vector<uint32_t> words;
	add_records (words, CCFI_RECORD_NODE_NAME, name.first, named,
		     words_of (name.second));
	text += common_block (words);
      }
  for (const auto &each : common)
    text += common_block (each.second);
  /* No label has this number.  */
  return own.empty ()
	     ? text
	     : text + block ("\"aR\",@progbits,unique,0x7fffffff", own);
}

} // namespace ccfi
