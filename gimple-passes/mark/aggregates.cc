/* Marks for whole objects that hold slots.  A few slots get a mark each, which
   the optimisers can cancel; for more, the runtime walks a layout.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/aggregates.h"

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

const size_t most_separate_marks = 4;

bool
few_slots_p (const layout &slots)
{
  return slot_count (slots.typed) <= most_separate_marks
	 && std::none_of (slots.typed.begin (), slots.typed.end (),
			  [] (const ccfi_run &run) {
			    return ccfi_domain_of (run.access)
				   == CCFI_DOMAIN_DATA;
			  });
}

/* Call VISIT with the offset and the run of each slot in RUNS.  */
template <typename Visitor>
void
for_each_slot (const std::vector<ccfi_run> &runs, Visitor visit)
{
  for (const ccfi_run &run : runs)
    for (HOST_WIDE_INT i = 0; i < run.count; i++)
      visit (run.offset + i * run.stride, run);
}

/* One slot of an object, with its contents loaded.  */
class loaded_slot
{
public:
  loaded_slot (builder &code, tree object, HOST_WIDE_INT offset,
	       const ccfi_run &run, const layout &slots)
      : m_code (code), m_object (object), m_offset (offset),
	m_access (run.access),
	m_name (run.key ? slots.slot_names.at (run.key) : ""),
	m_value (code.load (value_in (code, object)))
  {
    if (method_p ())
      m_adjustment = code.load (adjustment_in (code, object));
  }

  bool
  method_p () const
  {
    return ccfi_domain_of (m_access) == CCFI_DOMAIN_METHOD;
  }

  bool
  ops_p () const
  {
    return ccfi_domain_of (m_access) == CCFI_DOMAIN_OPS;
  }

  bool
  loose_p () const
  {
    return ccfi_class_of (m_access) == CCFI_CLASS_LOOSE;
  }

  /* From now on, stand for the checked value.  */
  void
  check ()
  {
    if (!checks_tags_p (CCFI_PROTECT_FPTR) || (ops_p () && loose_p ()))
      return;
    tree type = any_function_type ();
    if (method_p ())
      m_value
	  = m_code.call_for (type, routine::load_method,
			     { address_in (m_object), m_value, m_adjustment,
			       access (), name_argument (m_name) });
    else if (ops_p ())
      m_value = m_code.value_of (fold_convert (
	  type,
	  m_code.call_for (ptr_type_node, routine::load_ops,
			   { address_in (m_object), m_value,
			     access_argument (m_access | CCFI_ACCESS_LEAVING),
			     name_argument (m_name) })));
    else if (loose_p ())
      m_value = m_code.check_loosely (m_value, m_access & CCFI_TYPE_MASK);
    else
      m_value = m_code.call_for (type, routine::load_function,
				 { address_in (m_object), m_value, access (),
				   name_argument (m_name) });
  }

  /* Sign the value for the same place in TARGET.  */
  void
  sign_for (tree target)
  {
    if (method_p ())
      m_code.call (routine::store_method,
		   { address_in (target), m_value, m_adjustment, access () });
    else
      m_code.call (routine::store,
		   { address_in (target), m_value, access () });
  }

  /* Likewise, but only if it is valid here.  */
  void
  move_to (tree target)
  {
    m_code.call (routine::move,
		 { address_in (target), address_in (m_object), m_value,
		   access (), name_argument (m_name) });
  }

  /* From now on, stand for what the program must see.  */
  void
  reveal ()
  {
    m_value = m_code.reveal (m_value);
  }

  void
  write (builder &code, tree target) const
  {
    code.assign (value_in (code, target), m_value);
    if (method_p ())
      code.assign (adjustment_in (code, target), m_adjustment);
  }

private:
  tree
  value_in (builder &code, tree object) const
  {
    return word_in (code, object, m_offset, any_function_type ());
  }

  tree
  adjustment_in (builder &code, tree object) const
  {
    return word_in (code, object, m_offset + UNITS_PER_WORD,
		    long_integer_type_node);
  }

  tree
  address_in (tree object)
  {
    return m_code.address_of (object, m_offset);
  }

  tree
  access () const
  {
    return access_argument (m_access);
  }

  builder &m_code;
  tree m_object;
  HOST_WIDE_INT m_offset;
  uint32_t m_access;
  std::string m_name;
  tree m_value;
  tree m_adjustment = NULL_TREE;
};

/* Return the size of the object that STMT copies.  It may be variable.  */
tree
copied_size (builder &code, gassign *stmt)
{
  tree source = gimple_assign_rhs1 (stmt);
  tree size = TREE_CODE (source) == WITH_SIZE_EXPR
		  ? TREE_OPERAND (source, 1)
		  : TYPE_SIZE_UNIT (TREE_TYPE (source));
  return code.value_of (fold_convert (size_type_node, size));
}

void
move_typed_slots (builder &before, builder &after, tree to, tree from,
		  const layout &slots)
{
  for_each_slot (slots.typed, [&] (HOST_WIDE_INT offset, const ccfi_run &run) {
    loaded_slot slot (before, from, offset, run, slots);
    if (slot.ops_p () && slot.loose_p ())
      slot.sign_for (to);
    else if (!slot.method_p ())
      slot.move_to (to);
    if (!slot.method_p ())
      return;
    /* To the language it is a scalar, so copy it as one.  */
    slot.check ();
    slot.sign_for (to);
    slot.reveal ();
    slot.write (after, to);
  });
}

} // namespace

void
mark_aggregate_copy (gassign *stmt)
{
  tree to = gimple_assign_lhs (stmt);
  tree from = gimple_assign_rhs1 (stmt);
  if (TREE_CODE (from) == WITH_SIZE_EXPR)
    from = TREE_OPERAND (from, 0);
  if (!AGGREGATE_TYPE_P (TREE_TYPE (to)) || !addressable_p (to)
      || TREE_CODE (from) == CONSTRUCTOR || TREE_CODE (from) == STRING_CST
      || folded_copy_p (to) || folded_copy_p (from))
    return;

  builder before (stmt);
  builder after (stmt);
  layout slots = layout_of_object (from);
  if (!addressable_p (from))
    import_object (after, to);
  else if (slots.size < 0)
    before.call (routine::copy,
		 { before.address_of (to), before.address_of (from),
		   copied_size (before, stmt) });
  else
    {
      /* Rather than try each page of a large copy, let it fault first.  */
      bool late = stmt_could_throw_p (cfun, stmt)
		  && slots.size > 4L * CCFI_PAGE_SIZE;
      builder &code = late ? after : before;

      if (slots.storage_end)
	code.call (
	    routine::copy,
	    { code.address_of (to, slots.storage_start),
	      code.address_of (from, slots.storage_start),
	      size_argument (slots.storage_end - slots.storage_start) });
      if (few_slots_p (slots))
	move_typed_slots (code, after, to, from, slots);
      else
	code.call (routine::move_object,
		   { code.address_of (to), code.address_of (from),
		     size_argument (slots.size),
		     layout_argument (slots.typed, slots.name) });
      before.insert_at_store (stmt);
    }
  before.insert_before (stmt);
  after.insert_after (stmt);
}

void
export_object (builder &code, tree to, tree from)
{
  if (!checks_tags_p (CCFI_PROTECT_FPTR) || !addressable_p (from))
    return;
  layout slots = layout_of_object (from);
  /* In place, GCC would drop a check's write of the value that it expects
     there, and a corrupt one would go out.  */
  if (!few_slots_p (slots) || to == from)
    {
      code.call (routine::export_object,
		 { code.address_of (to), code.address_of (from),
		   size_argument (slots.size),
		   layout_argument (slots.typed, slots.name) });
      return;
    }
  for_each_slot (slots.typed, [&] (HOST_WIDE_INT offset, const ccfi_run &run) {
    loaded_slot slot (code, from, offset, run, slots);
    slot.check ();
    slot.write (code, to);
  });
}

void
restore_object (builder &code, tree object)
{
  if (!checks_tags_p (CCFI_PROTECT_FPTR))
    return;
  layout slots = layout_of_object (object);
  for_each_slot (slots.typed, [&] (HOST_WIDE_INT offset, const ccfi_run &run) {
    if (ccfi_domain_of (run.access) == CCFI_DOMAIN_DATA)
      return;
    tree word = word_in (code, object, offset, any_function_type ());
    code.assign (word, code.reveal (code.load (word)));
  });
}

void
import_object (builder &code, tree object)
{
  if (!addressable_p (object))
    return;
  layout slots = layout_of_object (object);
  bool separate = few_slots_p (slots);
  std::vector<ccfi_run> runs = separate ? slots.storage : slots.all_runs ();
  if (!runs.empty ())
    code.call (routine::import_object,
	       { code.address_of (object), size_argument (slots.size),
		 layout_argument (runs, "") });
  if (separate)
    for_each_slot (slots.typed,
		   [&] (HOST_WIDE_INT offset, const ccfi_run &run) {
		     loaded_slot slot (code, object, offset, run, slots);
		     slot.sign_for (object);
		     slot.reveal ();
		     slot.write (code, object);
		   });
}

} // namespace ccfi
