/* Where a callback is taken for a value of another type: by a cast of its own,
   or of a pointer to the memory that it lies in.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/casts.h"

#include "gimple-passes/evidence/evidence.h"
#include "gimple-passes/mark/marking.h"
#include "plugin/notes.h"

namespace ccfi
{
namespace
{

/* The callbacks in an object of TYPE are read as something else.  */
void
lose_types_in (tree type)
{
  for_each_callback (type, {}, [] (slot_context, tree callback) {
    if (plain_callback_p (callback))
      add_edge (type_node (callback), lost_type, CCFI_EDGE_CASTS);
  });
}

/* Those that a function of the type FROM takes or returns are read as what one
   of the type TO does.  */
void
convert_operands (tree from, tree to)
{
  auto convert_one = [] (tree a, tree b) {
    if (!function_pointer_type_p (a) || !function_pointer_type_p (b)
	|| type_hash (a) != type_hash (b))
      for (tree each : { a, b })
	if (function_pointer_type_p (each))
	  lose_types_in (each);
  };
  convert_one (TREE_TYPE (from), TREE_TYPE (to));
  for (tree a = TYPE_ARG_TYPES (from), b = TYPE_ARG_TYPES (to); a && b;
       a = TREE_CHAIN (a), b = TREE_CHAIN (b))
    convert_one (TREE_VALUE (a), TREE_VALUE (b));
}

/* Return the accesses of the first callbacks in each run of SLOTS, by their
   offsets.  */
std::map<uint32_t, uint32_t>
first_callbacks_in (const layout &slots)
{
  const uint32_t most_repeats = 64;
  std::map<uint32_t, uint32_t> accesses;
  for (const ccfi_run &run : slots.typed)
    if (ccfi_domain_of (run.access) == CCFI_DOMAIN_FUNCTION)
      for (uint32_t i = 0; i < std::min (+run.count, most_repeats); i++)
	accesses.emplace (run.offset + i * run.stride, +run.access);
  return accesses;
}

/* Whether a word in a SEEN type lies on a callback in the REAL one, and is not
   of its type.  */
bool
misreads_p (tree seen, tree real)
{
  seen = completed (strip_array_types (seen));
  real = completed (strip_array_types (real));
  if (seen == real || !declares_callbacks_p (real) || !contents_node (real)
      || !COMPLETE_TYPE_P (seen) || int_size_in_bytes (seen) < UNITS_PER_WORD)
    return false;
  layout view = layout_of (seen);
  std::map<uint32_t, uint32_t> first_seen = first_callbacks_in (view);
  /* A table of callbacks may be walked as an array.  */
  for (auto [offset, access] : first_callbacks_in (layout_of (real)))
    if (offset < view.size)
      {
	auto found = first_seen.find (offset);
	uint32_t other = found == first_seen.end ()
			     ? view.slot_at (offset, CCFI_DOMAIN_FUNCTION)
			     : found->second;
	if ((other ^ access) & CCFI_TYPE_MASK)
	  return true;
      }
  return false;
}

/* What POINTER points at is taken for an object of TYPE.  */
void
follow_view (tree pointer, tree type)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return;
  pointer = origin_of (pointer);
  if (tree place = placement_of (pointer))
    pointer = origin_of (place);
  tree real = type_at (pointer);
  /* Any use of one's bytes is a cast.  */
  bool lone = TREE_CODE (pointer) == ADDR_EXPR && plain_callback_p (real)
	      && (VOID_TYPE_P (type) || int_size_in_bytes (type) == 1);
  if (lone || misreads_p (type, real))
    lose_types_in (real);
  /* A constant table is no context for a callback, but there to be read.  */
  if (tree table = TREE_CODE (pointer) == ADDR_EXPR
		       ? get_base_address (TREE_OPERAND (pointer, 0))
		       : NULL_TREE;
      table && VAR_P (table) && TREE_READONLY (table) && VOID_TYPE_P (type)
      && contents_node (real))
    lose_initial_types (table);
  if (misreads_p (real, type))
    lose_types_in (type);
}

} // namespace

void
convert (node source, tree from, tree to)
{
  bool typed = to && function_pointer_type_p (to) && keeps_prototypes_p ();
  if (typed && from)
    convert_operands (from, TREE_TYPE (to));
  if (typed && from && type_hash (to) == function_type_hash (from))
    return;
  add_edge (source,
	    typed && !generic_function_p (to) ? type_node (to) : lost_type,
	    CCFI_EDGE_CASTS);
}

void
follow_pointer (tree pointer, tree to)
{
  if (to && POINTER_TYPE_P (to))
    follow_view (pointer, TREE_TYPE (to));
}

void
follow_access (tree reference)
{
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (TREE_CODE (reference) == VIEW_CONVERT_EXPR)
      lose_types_in (TREE_TYPE (TREE_OPERAND (reference, 0)));
  if (TREE_CODE (reference) != MEM_REF || folded_copy_p (reference))
    return;
  tree pointer = TREE_OPERAND (reference, 0);
  HOST_WIDE_INT offset = int_cst_value (TREE_OPERAND (reference, 1));
  if (!offset)
    follow_view (pointer, TREE_TYPE (reference));
  else if (tree real = completed (type_at (origin_of (pointer)));
	   untyped_word_p (TREE_TYPE (reference)) && contents_node (real)
	   && function_slot_at (real, offset))
    lose_types_in (real);
}

void
lose_initial_types (tree variable)
{
  static std::set<unsigned> done;
  std::vector<tree> functions;
  if (DECL_INITIAL (variable) && done.insert (DECL_UID (variable)).second)
    collect_addressed_functions (DECL_INITIAL (variable), functions);
  for (tree function : functions)
    add_edge (function_node (function), lost_type, CCFI_EDGE_CASTS);
}

} // namespace ccfi
