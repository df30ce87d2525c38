/* The edges of ops pointers.  Their structures are followed as any others are.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/evidence.h"

#include "gimple-passes/mark/ops-types.h"
#include "plugin/options.h"

namespace ccfi
{
namespace
{

ccfi_place
own_list ()
{
  return options.protections & CCFI_PROTECT_OPS ? CCFI_PLACE_WITH_OPS
						: CCFI_PLACE_WITHOUT_OPS;
}

void
follow_slots (tree type, slot_context context, std::set<tree> &seen)
{
  type = strip_array_types (type);
  if (table_pointer_p (type)
      && ccfi_class_of (ops_access (type, context)) != CCFI_CLASS_LOOSE)
    {
      list_node (slot_node (context.holder, type), CCFI_PLACE_OPS_SLOTS);
      list_node (listed_node (CCFI_NODE_TABLE,
			      record_name (completed (TREE_TYPE (type)))),
		 CCFI_PLACE_TABLES);
    }
  else if (TREE_CODE (type) == RECORD_TYPE && declares_ops_p (type)
	   && seen.insert (type).second)
    for_each_field (type, [&] (tree field) {
      follow_slots (TREE_TYPE (field), context.in_field (field), seen);
    });
}

bool
follow_read (gimple *, tree, tree reference, void *)
{
  std::set<tree> seen;
  if (declares_ops_p (TREE_TYPE (reference)))
    follow_slots (TREE_TYPE (reference), context_of (reference), seen);
  return false;
}

} // namespace

void
follow_ops_pointers (gimple *stmt)
{
  if (own_list () == CCFI_PLACE_WITH_OPS)
    walk_stmt_load_store_ops (stmt, nullptr, follow_read, nullptr);
}

void
list_definition (tree decl)
{
  list_symbol (decl, CCFI_PLACE_DEFINED);
  if (own_list () == CCFI_PLACE_WITH_OPS)
    list_symbol (decl, CCFI_PLACE_WITH_OPS);
}

void
note_whether_with_ops ()
{
  list_node (ccfi_place_node (own_list ()), own_list ());
}

} // namespace ccfi
