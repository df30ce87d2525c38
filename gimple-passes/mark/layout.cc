/* Where the slots lie in an object of some type.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/layout.h"

#include "gimple-passes/data/requests.h"
#include "gimple-passes/mark/ops-types.h"
#include "gimple-passes/mark/type-memo.h"
#include "plugin/policy.h"

namespace ccfi
{
namespace
{

const HOST_WIDE_INT word = 8;

/* Whether copies of the union TYPE must carry tags.  A callback that is itself
   a member needs none, since its loads are loose; that keeps the values of an
   interpreter cheap.  C++ reaches members through casts too often.  */
bool
union_needs_tags_p (tree type)
{
  static type_memo<bool> memo;
  return memo.get (type, [type] {
    return any_field_p (type, [] (tree field) {
      tree member = TREE_TYPE (field);
      return function_pointer_type_p (member)
		 ? lang_GNU_CXX () || signal_handler_p (field)
		 : !ops_pointer_p (member) && !layout_of (member).empty_p ();
    });
  });
}

/* Add RUN to RUNS, as a part of a recent one if it continues that.  So a
   structure of like structures needs no more runs than an array.  */
void
add_run (std::vector<ccfi_run> &runs, const ccfi_run &run)
{
  const size_t reach = 16;
  for (size_t i = runs.size (); i > 0 && runs.size () - i < reach; i--)
    {
      ccfi_run &earlier = runs[i - 1];
      if (earlier.access != run.access || earlier.key != run.key
	  || earlier.offset >= run.offset)
	continue;
      uint32_t distance = run.offset - earlier.offset;
      uint32_t stride = earlier.count == 1 ? distance : earlier.stride;
      if (distance == earlier.count * stride
	  && (run.count == 1 || run.stride == stride))
	{
	  earlier.stride = stride;
	  earlier.count += run.count;
	  return;
	}
    }
  runs.push_back (run);
}

/* Add to RUNS each of ELEMENT, COUNT times, STRIDE bytes apart.  */
void
repeat (std::vector<ccfi_run> &runs, const std::vector<ccfi_run> &element,
	uint32_t offset, uint32_t stride, uint32_t count)
{
  for (const ccfi_run &run : element)
    {
      uint32_t start = offset + run.offset;
      if (run.count * run.stride == stride)
	runs.push_back (
	    { start, run.stride, run.count * count, run.access, run.key });
      else if (run.count <= count)
	for (uint32_t i = 0; i < run.count; i++)
	  runs.push_back (
	      { start + i * run.stride, stride, count, run.access, run.key });
      else
	for (uint32_t i = 0; i < count; i++)
	  runs.push_back ({ start + i * stride, run.stride, run.count,
			    run.access, run.key });
    }
}

void
add_storage_bytes (layout &result, HOST_WIDE_INT start, HOST_WIDE_INT end)
{
  if (result.storage_end == 0 || start < result.storage_start)
    result.storage_start = start;
  result.storage_end = std::max (result.storage_end, end);
}

/* Add the first SIZE bytes of the layout PART, which starts at OFFSET.  */
void
add_part (layout &result, const layout &part, uint32_t offset, uint32_t size)
{
  for (auto kind : { &layout::typed, &layout::storage })
    for (ccfi_run run : part.*kind)
      if (run.offset < size)
	{
	  run.count = std::min (+run.count,
				(size - run.offset - 1) / run.stride + 1);
	  run.offset += offset;
	  add_run (result.*kind, run);
	}
  if (part.storage_end && part.storage_start < size)
    add_storage_bytes (result, offset + part.storage_start,
		       offset
			   + std::min<HOST_WIDE_INT> (part.storage_end, size));
  result.slot_names.insert (part.slot_names.begin (), part.slot_names.end ());
}

/* Return the size of a RECORD in HOLDER.  A base has the type of the whole
   class, but the virtual bases of that lie elsewhere.  */
uint32_t
size_in (tree holder, tree record)
{
  bool base = holder && TREE_CODE (holder) == FIELD_DECL
	      && DECL_ARTIFICIAL (holder) && TREE_TYPE (holder) == record
	      && tree_fits_uhwi_p (DECL_SIZE_UNIT (holder));
  return base ? tree_to_uhwi (DECL_SIZE_UNIT (holder))
	      : int_size_in_bytes (record);
}

const layout &fields_of (tree record, slot_context context);

/* Add COUNT slots of protected data in HOLDER, with no gap between them.  */
void
add_data (layout &result, uint32_t offset, uint32_t count, uint32_t access,
	  tree holder)
{
  std::string name = holder_name (holder);
  uint32_t key = ccfi_node (CCFI_NODE_DATA, ccfi_name_hash (name.c_str ()));
  result.typed.push_back (
      { offset, access & CCFI_TYPE_MASK, count, access, key });
  result.slot_names[key] = name;
}

/* Add the protected data that is just the object of TYPE, and no part.  */
void
add_own_data (layout &result, tree type, uint32_t offset, slot_context context)
{
  if (uint32_t access = data_access (type, context))
    add_data (result, offset, 1, access, context.holder);
  else if (TREE_CODE (type) != ARRAY_TYPE && TREE_CODE (type) != RECORD_TYPE)
    {
      /* A copy need not keep the padding of a long double.  */
      uint32_t size = SCALAR_FLOAT_TYPE_P (type)
			  ? TYPE_PRECISION (type) / BITS_PER_UNIT
			  : int_size_in_bytes (type);
      context.bytewise = true;
      add_data (result, offset, size, data_byte_access (context),
		context.holder);
    }
}

void
add_bit_field (layout &result, tree field, slot_context context)
{
  HOST_WIDE_INT first = int_bit_position (field);
  HOST_WIDE_INT bits = tree_to_shwi (DECL_SIZE (field));
  uint32_t start = first / BITS_PER_UNIT;
  if (context.data && bits)
    add_data (result, start, CEIL (first + bits, BITS_PER_UNIT) - start,
	      data_byte_access (context), field);
}

void
add_slots (layout &result, tree type, uint32_t offset, slot_context context)
{
  HOST_WIDE_INT size = int_size_in_bytes (type);
  if (size <= 0)
    return;
  auto stride = static_cast<uint32_t> (size);

  context = context.of_type (type);
  if (context.data)
    add_own_data (result, type, offset, context);
  if (callback_type_p (type) || ops_pointer_p (type))
    {
      uint32_t key = slot_key (context.holder, type);
      uint32_t access = callback_type_p (type)
			    ? callback_access (type, context)
			    : ops_access (type, context);
      result.typed.push_back ({ offset, stride, 1, access, key });
      result.slot_names[key] = holder_name (context.holder);
    }
  else if ((buffer_p (type) && !context.data)
	   || (TREE_CODE (type) == UNION_TYPE && union_needs_tags_p (type)))
    {
      if (size >= word)
	result.storage.push_back (
	    { offset, word, static_cast<uint32_t> (size / word),
	      ccfi_access (CCFI_DOMAIN_LOOSE, CCFI_CLASS_LOOSE, 0), 0 });
      add_storage_bytes (result, offset, offset + size);
    }
  else if (TREE_CODE (type) == ARRAY_TYPE)
    {
      layout element = layout_of (TREE_TYPE (type), context);
      stride = static_cast<uint32_t> (element.size);
      repeat (result.typed, element.typed, offset, stride, size / stride);
      repeat (result.storage, element.storage, offset, stride, size / stride);
      result.slot_names.merge (element.slot_names);
      if (element.storage_end)
	add_storage_bytes (result, offset, offset + size);
    }
  else if (TREE_CODE (type) == RECORD_TYPE)
    add_part (result, fields_of (type, context), offset,
	      size_in (context.holder, type));
}

/* Return the slots of a RECORD that is reached in CONTEXT.  */
const layout &
fields_of (tree record, slot_context context)
{
  /* The ignorelist knows an anonymous member's fields by what is around it. */
  tree holder = context.holder;
  bool anonymous = holder && TREE_CODE (holder) == FIELD_DECL
		   && !DECL_NAME (holder) && !DECL_ARTIFICIAL (holder);
  std::tuple circumstances (
      anonymous ? DECL_UID (holder) : 0, context.loose, context.ops_listed,
      context.in_union, context.in_variable, context.data, context.bytewise,
      current_function_decl ? loosened_in (current_function_decl) : 0);

  static std::map<decltype (circumstances), type_memo<layout>> memos;
  return memos[circumstances].get (record, [&] {
    layout result;
    any_field_p (record, [&] (tree field) {
      if (!fixed_field_p (field))
	return false;
      uint32_t position = int_byte_position (field);
      if (DECL_BIT_FIELD (field))
	add_bit_field (result, field, context.in_field (field));
      else if (DECL_VIRTUAL_P (field))
	result.typed.push_back ({ position, word, 1, vptr_access (field), 0 });
      else
	add_slots (result, TREE_TYPE (field), position,
		   context.in_field (field));
      return false;
    });
    return result;
  });
}

template <bool VptrsCount>
bool
declares_p (tree type)
{
  type = strip_array_types (type);
  static type_memo<bool> memo;
  return callback_type_p (type)
	 || (RECORD_OR_UNION_TYPE_P (type) && memo.get (type, [type] {
	      return any_field_p (type, [] (tree field) {
		return (VptrsCount && DECL_VIRTUAL_P (field))
		       || declares_p<VptrsCount> (TREE_TYPE (field));
	      });
	    }));
}

} // namespace

bool
buffer_p (tree type)
{
  if (TREE_CODE (type) != ARRAY_TYPE || int_size_in_bytes (type) < word)
    return false;
  tree element = strip_array_types (type);
  return POINTER_TYPE_P (element)
	     ? VOID_TYPE_P (TREE_TYPE (element))
	     : INTEGRAL_TYPE_P (element) && int_size_in_bytes (element) == 1;
}

std::vector<ccfi_run>
layout::all_runs () const
{
  std::vector<ccfi_run> runs = typed;
  runs.insert (runs.end (), storage.begin (), storage.end ());
  return runs;
}

layout
layout_of (tree type, slot_context context)
{
  layout result;
  result.size = COMPLETE_TYPE_P (type) ? int_size_in_bytes (type) : -1;
  if (result.size > INT32_MAX)
    result.size = -1;
  add_slots (result, type, 0, context);
  if (!result.empty_p ())
    result.name
	= RECORD_OR_UNION_TYPE_P (type) && !method_pointer_type_p (type)
	      ? (type_name (type).empty () ? "" : "type " + type_name (type))
	      : holder_name (context.holder);
  return result;
}

layout
layout_of_fixed_fields (tree record)
{
  layout result = fields_of (record, {});
  any_field_p (record, [&result] (tree field) {
    if (RECORD_OR_UNION_TYPE_P (TREE_TYPE (field)) && !fixed_field_p (field)
	&& TREE_CONSTANT (DECL_FIELD_OFFSET (field)))
      add_part (result, layout_of_fixed_fields (TREE_TYPE (field)),
		int_byte_position (field), INT32_MAX);
    return false;
  });
  for (const ccfi_run &run : result.typed)
    result.size = std::max<HOST_WIDE_INT> (
	result.size, run.offset + run.count * run.stride);
  return result;
}

layout
layout_with_tail (tree type, slot_context context)
{
  layout result = layout_of (type, context);
  tree last = NULL_TREE;
  if (TREE_CODE (type) == RECORD_TYPE && result.size >= 0)
    any_field_p (type, [&last] (tree field) { return last = field, false; });
  layout element;
  if (last && open_array_p (last))
    element
	= layout_of (TREE_TYPE (TREE_TYPE (last)), context.in_field (last));
  if (element.size <= 0 || element.typed.empty ())
    result.size = -1;
  else
    {
      uint32_t start = int_byte_position (last);
      repeat (result.typed, element.typed, start, element.size,
	      (INT32_MAX - start) / element.size);
      result.slot_names.merge (element.slot_names);
      result.size = INT32_MAX;
    }
  return result;
}

layout
layout_of_object (tree reference)
{
  /* C++ assigns a class without its tail padding, as an array of bytes.  The
     class is still there, as the type to alias.  */
  tree type = TREE_TYPE (reference);
  if (TREE_CODE (reference) == MEM_REF && buffer_p (type))
    {
      tree aliased = TREE_TYPE (TREE_TYPE (TREE_OPERAND (reference, 1)));
      HOST_WIDE_INT size = int_size_in_bytes (type);
      HOST_WIDE_INT padding
	  = RECORD_OR_UNION_TYPE_P (aliased) && COMPLETE_TYPE_P (aliased)
		? int_size_in_bytes (aliased) - size
		: -1;
      if (lang_GNU_CXX () && padding > 0 && padding < TYPE_ALIGN_UNIT (aliased)
	  && TYPE_MAIN_VARIANT (TREE_TYPE (type)) == unsigned_char_type_node)
	{
	  layout whole = layout_of (aliased, context_of (reference));
	  whole.size = size;
	  whole.storage_end = std::min (whole.storage_end, size);
	  return whole;
	}
    }
  layout result = layout_of (type, context_of (reference));

  /* One member of a union may be used to copy another.  */
  for (tree part = reference; handled_component_p (part) && result.size > 0;
       part = TREE_OPERAND (part, 0))
    {
      tree whole = TREE_TYPE (TREE_OPERAND (part, 0));
      if (TREE_CODE (whole) == UNION_TYPE && union_needs_tags_p (whole))
	add_storage_bytes (result, 0, result.size);
    }
  return result;
}

uint32_t
function_slot_at (tree type, HOST_WIDE_INT offset)
{
  return declares_callbacks_p (type)
	     ? layout_of (type).slot_at (offset, CCFI_DOMAIN_FUNCTION)
	     : 0;
}

bool
pointer_slot_at_p (tree type, HOST_WIDE_INT offset)
{
  type = completed (type);
  return function_slot_at (type, offset)
	 || (declares_ops_p (type)
	     && layout_of (type).slot_at (offset, CCFI_DOMAIN_OPS));
}

uint32_t
layout::slot_at (HOST_WIDE_INT offset, ccfi_domain domain) const
{
  for (const ccfi_run &run : typed)
    if (ccfi_domain_of (run.access) == domain && offset >= run.offset
	&& (offset - run.offset) % run.stride == 0
	&& (offset - run.offset) / run.stride < run.count)
      return run.access;
  return 0;
}

bool
declares_slots_p (tree type)
{
  return declares_p<true> (type);
}

bool
declares_callbacks_p (tree type)
{
  return declares_p<false> (type);
}

bool
declares_data_p (tree type)
{
  type = completed (strip_array_types (type));
  static type_memo<bool> memo;
  return RECORD_OR_UNION_TYPE_P (type) && memo.get (type, [type] {
    return any_field_p (type, [] (tree field) {
      return slot_context ().in_field (field).data
	     || declares_data_p (TREE_TYPE (field));
    });
  });
}

size_t
slot_count (const std::vector<ccfi_run> &runs)
{
  size_t count = 0;
  for (const ccfi_run &run : runs)
    count += run.count;
  return count;
}

} // namespace ccfi
