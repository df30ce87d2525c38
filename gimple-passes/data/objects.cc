/* An object with protected data, and the marks for ranges of its bytes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/objects.h"

#include "gimple-passes/data/requests.h"
#include "gimple-passes/evidence/graph.h"
#include "plugin/policy.h"

namespace ccfi
{

bool
has_data_p (tree reference)
{
  /* C++ assigns a class as an array of bytes; see layout_of_object.  */
  tree type = TREE_TYPE (reference);
  if (TREE_CODE (reference) == MEM_REF && buffer_p (type))
    type = TREE_TYPE (TREE_TYPE (TREE_OPERAND (reference, 1)));
  return declares_data_p (type) || context_of (reference).data;
}

bool
folded_call_p (tree reference)
{
  return folded_copy_p (reference)
	 || (TREE_CODE (reference) == MEM_REF
	     && TREE_TYPE (TREE_OPERAND (reference, 1)) == ptr_type_node
	     && !TREE_THIS_VOLATILE (reference));
}

std::vector<ccfi_run>
data_runs (const layout &slots)
{
  std::vector<ccfi_run> runs;
  for (const ccfi_run &run : slots.typed)
    if (ccfi_domain_of (run.access) == CCFI_DOMAIN_DATA)
      runs.push_back (run);
  return runs;
}

bool
carries_data_p (tree to, tree from)
{
  auto plain_p = [] (tree address) {
    auto object = TREE_CODE (address) == ADDR_EXPR
		      ? data_object::around (address)
		      : std::nullopt;
    return !object || object->self_evident_p ();
  };
  to = origin_of (to);
  from = origin_of (from);
  return declares_data_p (element_at (to))
	 && completed (element_at (to)) == completed (element_at (from))
	 && plain_p (to) && plain_p (from);
}

/* Whether ARRAY ends a structure that a pointer leads to, and so may have been
   given more room.  */
static bool
trailing_p (tree array)
{
  if (TREE_CODE (array) != COMPONENT_REF)
    return TREE_CODE (array) == MEM_REF;
  return last_field_p (TREE_OPERAND (array, 1))
	 && trailing_p (TREE_OPERAND (array, 0));
}

/* Whether the ARRAY_REF ELEMENT has a constant index that is in its array.  */
static bool
fixed_element_p (tree element)
{
  tree index = TREE_OPERAND (element, 1), last = array_ref_up_bound (element);
  return tree_fits_uhwi_p (index) && tree_fits_uhwi_p (last)
	 && tree_int_cst_le (index, last);
}

tree
within_bounds (builder &code, tree reference)
{
  tree inside = size_argument (1);
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    {
      /* Programs take all dimensions for one.  */
      tree array = reference;
      while (TREE_CODE (array) == ARRAY_REF)
	array = TREE_OPERAND (array, 0);
      HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (array));
      if (array == reference || size <= 0 || trailing_p (array)
	  || (TREE_OPERAND (reference, 0) == array
	      && fixed_element_p (reference)))
	continue;
      auto number = [&code] (tree object) {
	return fold_convert (size_type_node, code.address_of (object));
      };
      tree offset = fold_build2 (MINUS_EXPR, size_type_node,
				 number (reference), number (array));
      tree test = fold_build2 (LT_EXPR, boolean_type_node, offset,
			       size_argument (size));
      inside = fold_build2 (BIT_AND_EXPR, size_type_node, inside,
			    build1 (NOP_EXPR, size_type_node, test));
    }
  return code.value_of (inside);
}

tree
size_within_bounds (builder &code, tree reference, tree size)
{
  return code.value_of (fold_build2 (MULT_EXPR, size_type_node, size,
				     within_bounds (code, reference)));
}

data_object::data_object (tree reference, bool bounded)
    : m_reference (reference), m_bounded (bounded),
      m_context (context_of (reference)),
      m_protected_type (protected_type_p (element_type ())),
      m_slots (layout_of_object (reference)),
      m_with_tail (layout_with_tail (TREE_TYPE (reference), m_context))
{
}

std::optional<data_object>
data_object::make (tree reference, bool bounded)
{
  if (!has_data_p (reference) || !addressable_p (reference))
    return std::nullopt;
  data_object object (reference, bounded);
  if (data_runs (object.m_slots).empty ()
      && !(object.has_tail_p () && !data_runs (object.m_with_tail).empty ()))
    return std::nullopt;
  return object;
}

std::optional<data_object>
data_object::at (tree reference)
{
  return make (reference, true);
}

std::optional<data_object>
data_object::around (tree address)
{
  tree object = TREE_OPERAND (address, 0);
  while (TREE_CODE (object) == ARRAY_REF)
    object = TREE_OPERAND (object, 0);
  if (!DECL_P (object) && TREE_CODE (object) != COMPONENT_REF
      && TREE_CODE (object) != MEM_REF)
    return std::nullopt;

  tree type = TREE_TYPE (object);
  bool open = TREE_CODE (type) == ARRAY_TYPE
	      && (int_size_in_bytes (type) < 0
		  || (TREE_CODE (object) == COMPONENT_REF
		      && open_array_p (TREE_OPERAND (object, 1))));
  if (!open)
    return make (object, TREE_CODE (object) != MEM_REF);
  return make (build4 (ARRAY_REF, TREE_TYPE (type), object, integer_zero_node,
		       NULL_TREE, NULL_TREE),
	       false);
}

std::optional<data_object>
data_object::behind (tree pointer, tree type)
{
  type = completed (strip_array_types (type));
  if (!declares_data_p (type))
    return std::nullopt;
  return make (build2 (MEM_REF, type, pointer,
		       build_int_cst (build_pointer_type (type), 0)),
	       false);
}

std::string
data_object::name () const
{
  std::string holder = holder_name (m_context.holder);
  return holder.empty () || self_evident_p ()
	     ? "type " + type_name (element_type ())
	     : holder;
}

void
data_object::locate (builder &code)
{
  if (m_address)
    return;
  m_address = code.copy_of (code.address_of (m_reference));
  m_within_bounds = within_bounds (code, m_reference);
}

void
data_object::mark (builder &code, routine which, byte_range range) const
{
  const layout &slots = range.length && has_tail_p () ? m_with_tail : m_slots;
  if (range.length && !m_bounded && !has_tail_p ())
    range.flags |= CCFI_RANGE_REPEATS;
  tree address = m_address ? m_address : code.address_of (m_reference);
  tree size = size_argument (slots.size);
  tree length
      = range.length
	    ? code.value_of (fold_convert (size_type_node, range.length))
	    : size;
  if (which == routine::sign_bytes)
    length = code.value_of (fold_build2 (
	MULT_EXPR, size_type_node, length,
	m_address ? m_within_bounds : within_bounds (code, m_reference)));
  code.call (which,
	     { address, size, layout_argument (data_runs (slots), name ()),
	       range.start ? range.start : address, length,
	       access_argument (range.flags) });
}

void
data_object::check (builder &code, byte_range range) const
{
  if (protections_of (current_function_decl) & PROTECT_POINTERS)
    mark (code, routine::check_bytes, range);
}

void
data_object::sign (builder &code, byte_range range) const
{
  mark (code, routine::sign_bytes, range);
}

void
data_object::list_in (ccfi_place list) const
{
  const layout &slots = has_tail_p () ? m_with_tail : m_slots;
  for (const ccfi_run &run : data_runs (slots))
    list_node (listed_node (CCFI_NODE_DATA, slots.slot_names.at (run.key)),
	       list);
}

bool
data_object::same_slots_p (const data_object &other) const
{
  auto same = [] (const ccfi_run &a, const ccfi_run &b) {
    return a.offset == b.offset && a.stride == b.stride && a.count == b.count
	   && ((a.access ^ b.access) & CCFI_ACCESS_KIND_MASK) == 0;
  };
  std::vector mine = data_runs (m_slots), theirs = data_runs (other.m_slots);
  return std::equal (mine.begin (), mine.end (), theirs.begin (),
		     theirs.end (), same);
}

bool
data_object::overlaps_p (HOST_WIDE_INT offset, HOST_WIDE_INT size) const
{
  for (const ccfi_run &run : data_runs (m_slots))
    {
      HOST_WIDE_INT first_end = run.offset + (run.access & CCFI_TYPE_MASK);
      HOST_WIDE_INT index
	  = offset < first_end ? 0 : (offset - first_end) / run.stride + 1;
      if (index < run.count && run.offset + index * run.stride < offset + size)
	return true;
    }
  return false;
}

} // namespace ccfi
