/* The edges of ops pointers.  Their structures are followed as any others are.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/evidence.h"

#include "gimple-passes/mark/ops-types.h"
#include "plugin/options.h"

#include "output.h"

namespace ccfi
{
namespace
{

/* A unit that does not, such as a start file, can write no ops pointer.  */
bool handles_structures;

bool
leads_to_structure_p (tree type)
{
  while (POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE)
    type = TREE_TYPE (type);
  return RECORD_OR_UNION_TYPE_P (type);
}

bool
starts_with_pointer_p (tree variable)
{
  tree initial = DECL_INITIAL (variable);
  return initial && initial != error_mark_node
	 && leads_to_structure_p (TREE_TYPE (variable))
	 && compute_reloc_for_constant (initial);
}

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
  for (unsigned i = 0; !handles_structures && i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i); operand && TREE_TYPE (operand))
      handles_structures = leads_to_structure_p (TREE_TYPE (operand));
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
  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    handles_structures
	= handles_structures || starts_with_pointer_p (variable->decl);
  if (handles_structures || own_list () == CCFI_PLACE_WITH_OPS)
    list_node (ccfi_place_node (own_list ()), own_list ());
}

} // namespace ccfi
