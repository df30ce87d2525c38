/* Marks for the loads and stores that name protected data.  A scalar's value
   goes through its mark.  Anything else is checked where it lies before it is
   read, and signed there after it is written.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

/* Return the access for REFERENCE if it is one slot, or 0.  */
uint32_t
access_for (tree reference)
{
  bool named = DECL_P (reference) || TREE_CODE (reference) == COMPONENT_REF
	       || TREE_CODE (reference) == ARRAY_REF;
  return named && addressable_p (reference)
	     ? data_access (TREE_TYPE (reference), context_of (reference))
	     : 0;
}

/* Return the unsigned integer type that has TYPE's size.  */
tree
bits_type (tree type)
{
  return build_nonstandard_integer_type (tree_to_uhwi (TYPE_SIZE (type)),
					 true);
}

/* Convert VALUE to TYPE, one of which is bits_type of the other.  */
tree
reinterpret (tree value, tree type)
{
  bool floating = FLOAT_TYPE_P (type) || FLOAT_TYPE_P (TREE_TYPE (value));
  return fold_build1 (floating ? VIEW_CONVERT_EXPR : NOP_EXPR, type, value);
}

tree
widen (builder &code, tree value)
{
  return code.value_of (fold_convert (
      size_type_node, reinterpret (value, bits_type (TREE_TYPE (value)))));
}

void
check_load (gassign *stmt, uint32_t access)
{
  tree slot = gimple_assign_rhs1 (stmt);
  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    tree type = TREE_TYPE (result);
    tree checked = code.call_for (
	size_type_node, routine::load_data,
	{ address, widen (code, raw), access_argument (access),
	  name_argument (holder_name (context_of (slot).holder)),
	  size_argument (int_size_in_bytes (type)) });
    code.assign (result, code.value_of (reinterpret (
			     fold_convert (bits_type (type), checked), type)));
  };
  add_load_check (stmt, slot, check);
}

void
sign_store (gassign *stmt, uint32_t access)
{
  tree slot = gimple_assign_lhs (stmt);
  builder code (stmt);
  tree size = size_argument (int_size_in_bytes (TREE_TYPE (slot)));
  code.call (routine::store_data,
	     { code.address_of (slot), widen (code, gimple_assign_rhs1 (stmt)),
	       access_argument (access),
	       size_within_bounds (code, slot, size) });
  code.insert_before (stmt);
}

/* Whether REFERENCE is some of the bits of its operand, and has no address. */
bool
bits_p (tree reference)
{
  return TREE_CODE (reference) == BIT_FIELD_REF
	 || (TREE_CODE (reference) == COMPONENT_REF
	     && DECL_BIT_FIELD (TREE_OPERAND (reference, 1)));
}

/* Return the bytes that REFERENCE touches.  */
byte_range
range_of (builder &code, tree reference)
{
  if (!bits_p (reference))
    return { code.address_of (reference),
	     size_argument (int_size_in_bytes (TREE_TYPE (reference))) };
  tree field = TREE_OPERAND (reference, 1);
  bool named = TREE_CODE (reference) == COMPONENT_REF;
  if (named && !fixed_field_p (field))
    return range_of (code, TREE_OPERAND (reference, 0));
  HOST_WIDE_INT first = named ? int_bit_position (field)
			      : tree_to_shwi (TREE_OPERAND (reference, 2));
  HOST_WIDE_INT end = first + tree_to_shwi (named ? DECL_SIZE (field) : field);
  return { code.address_of (TREE_OPERAND (reference, 0),
			    first / BITS_PER_UNIT),
	   size_argument (CEIL (end, BITS_PER_UNIT) - first / BITS_PER_UNIT) };
}

/* Whether the bits around REFERENCE may be leftovers that nothing has signed.
 */
bool
under_construction_p (tree reference)
{
  tree base = get_base_address (reference);
  if (TREE_CODE (base) == MEM_REF
      && TREE_CODE (TREE_OPERAND (base, 0)) == SSA_NAME
      && SSA_NAME_VAR (TREE_OPERAND (base, 0)))
    base = SSA_NAME_VAR (TREE_OPERAND (base, 0));
  return DECL_CXX_CONSTRUCTOR_P (current_function_decl)
	 || TREE_CODE (base) == RESULT_DECL
	 || (VAR_P (base) && DECL_ARTIFICIAL (base));
}

/* Return the object whose layout has the slots of REFERENCE, which is not
   just one.  */
std::optional<data_object>
object_of (tree reference)
{
  if (TREE_CODE (reference) == WITH_SIZE_EXPR || !addressable_p (reference)
      || folded_call_p (reference))
    return std::nullopt;
  if (TREE_CODE (reference) == COMPONENT_REF && bits_p (reference)
      && !context_of (reference).data)
    return std::nullopt;
  while (
      bits_p (reference) || TREE_CODE (reference) == REALPART_EXPR
      || TREE_CODE (reference) == IMAGPART_EXPR
      || TREE_CODE (reference) == VIEW_CONVERT_EXPR
      || (handled_component_p (reference) && context_of (reference).bytewise))
    reference = TREE_OPERAND (reference, 0);
  return data_object::at (reference);
}

} // namespace

gimple *
first_hook_of (gimple *stmt)
{
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  gsi_prev_nondebug (&at);
  routine which
      = gsi_end_p (at) ? routine::none : routine_called_by (gsi_stmt (at));
  return which == routine::copy || which == routine::move_object
	     ? first_hook_of (gsi_stmt (at))
	     : stmt;
}

void
mark_range_access (gimple *stmt, tree reference, bool store,
		   const data_object &object)
{
  builder code (stmt);
  byte_range range = range_of (code, reference);
  if (store)
    range.length = size_within_bounds (code, reference, range.length);
  bool whole
      = AGGREGATE_TYPE_P (TREE_TYPE (reference)) || folded_call_p (reference);
  if (!store)
    object.check (code, { range.start, range.length,
			  whole ? uint32_t{ CCFI_RANGE_UNSET } : 0 });
  /* The new tag will speak for the other bits of these bytes too.  */
  else if (bits_p (reference) && !under_construction_p (reference))
    object.check (code, { range.start, range.length, CCFI_RANGE_WRITTEN });
  code.insert_before (
      !store && folded_call_p (reference) ? first_hook_of (stmt) : stmt);
  if (store)
    object.sign (code, range);
  code.insert_after (stmt);
}

void
mark_stray_element (gimple *stmt)
{
  tree target = gimple_store_p (stmt) ? gimple_get_lhs (stmt) : NULL_TREE;
  if (!target || !handled_component_p (target)
      || !AGGREGATE_TYPE_P (TREE_TYPE (target)) || !data_object::at (target))
    return;
  builder code (stmt);
  tree inside = within_bounds (code, target);
  if (integer_onep (inside))
    return;
  tree start = code.copy_of (code.address_of (target));
  tree size = size_argument (int_size_in_bytes (TREE_TYPE (target)));
  size = code.value_of (fold_build2 (
      MULT_EXPR, size_type_node, size,
      fold_build2 (BIT_XOR_EXPR, size_type_node, inside, size_argument (1))));
  code.insert_before (stmt);
  code.call (routine::drop, { start, size });
  code.insert_after (stmt);
}

void
mark_data_access (gassign *stmt)
{
  if (!gimple_assign_single_p (stmt) || !gimple_vuse (stmt))
    return;
  tree to = gimple_assign_lhs (stmt), from = gimple_assign_rhs1 (stmt);
  bool store = gimple_store_p (stmt);
  if (uint32_t access = access_for (store ? to : from))
    {
      if (store)
	sign_store (stmt, access);
      else if (protections_of (current_function_decl) & PROTECT_POINTERS)
	check_load (stmt, access);
      return;
    }

  /* Between like objects, the tags go along with those of the pointers.  */
  auto source = object_of (from), target = object_of (to);
  if (source && target && source->reference () == from
      && target->reference () == to && source->same_slots_p (*target))
    return;
  if (source)
    mark_range_access (stmt, from, false, *source);
  if (target)
    mark_range_access (stmt, to, true, *target);
}

} // namespace ccfi
