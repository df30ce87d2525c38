/* Describing the pointers in static data, so that the runtime can sign them
   before any constructor runs.

     before:  struct ops table[2] = { { "a", f }, { "b", g } };
     after:   the same, and records that say: 2 function pointers, 24 bytes
	      apart, from table + 16; the addresses of f and g are taken.

   This happens when the unit is finished.  Only then is it known which
   variables were written out, the constants that initialise locals included.
   Ops pointers and protected data are found earlier, and noted in their
   variable: at link time the options, the list and the types may be gone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"
#include "gimple-passes/data/objects.h"
#include "gimple-passes/mark/marking.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/notes.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

/* Its argument has the bytes of runs.  */
const char steering_attribute[] = "ccfi steering slots";

bool
function_address_p (tree value)
{
  STRIP_NOPS (value);
  return TREE_CODE (value) == ADDR_EXPR
	 && TREE_CODE (TREE_OPERAND (value, 0)) == FUNCTION_DECL;
}

/* Finds the slots that one variable's initialiser fills.  */
class initializer_scan
{
public:
  explicit initializer_scan (tree variable)
      : m_variable (variable), m_writer (variable)
  {
  }

  void record_code_pointers ();
  std::vector<ccfi_run> steering_runs ();

private:
  void scan_steering (tree value, tree type, HOST_WIDE_INT offset,
		      slot_context context);
  void scan_code_pointer (tree value, tree type, HOST_WIDE_INT offset,
			  slot_context context);
  void scan (tree value, tree type, HOST_WIDE_INT offset,
	     slot_context context);
  void scan_record (tree value, HOST_WIDE_INT offset, slot_context context);
  void scan_array (tree value, tree type, HOST_WIDE_INT offset,
		   slot_context context);
  void scan_data_pointer (tree value, tree type);
  void add_slot (HOST_WIDE_INT offset, uint32_t access);

  tree m_variable;
  record_writer m_writer;
  bool m_steering = false;
  std::vector<ccfi_run> m_runs;
};

void
initializer_scan::add_slot (HOST_WIDE_INT offset, uint32_t access)
{
  if (offset > UINT32_MAX)
    {
      error_at (DECL_SOURCE_LOCATION (m_variable),
		"ccfi cannot sign a pointer more than 4 GiB into %qD",
		m_variable);
      return;
    }

  /* In a table, each field continues the run of the row before.  */
  const size_t most_fields = 32;
  auto start = static_cast<uint32_t> (offset);
  for (size_t i = m_runs.size (); i > 0 && m_runs.size () - i < most_fields;
       i--)
    {
      ccfi_run &run = m_runs[i - 1];
      if (run.access != access || start <= run.offset)
	continue;
      if (run.count == 1)
	run.stride = start - run.offset;
      if (start == run.offset + run.count * run.stride)
	{
	  run.count++;
	  return;
	}
    }
  m_runs.push_back ({ start, sizeof (uintptr_t), 1, access, 0 });
}

/* A table such as { "name", (void **) &slot } drops the type of a slot
   elsewhere, for as long as the program runs.  */
void
initializer_scan::scan_data_pointer (tree value, tree type)
{
  STRIP_NOPS (value);
  if (TREE_CODE (value) != ADDR_EXPR)
    return;
  tree object = TREE_OPERAND (value, 0);
  uint32_t stickiness = 0;
  bool in_table = AGGREGATE_TYPE_P (TREE_TYPE (m_variable));
  if (!drops_type_p (type, TREE_TYPE (object), &stickiness)
      && !union_callback_p (object)
      && !(in_table && VOID_TYPE_P (TREE_TYPE (type))
	   && function_pointer_type_p (TREE_TYPE (object))))
    return;

  poly_int64 start;
  tree target = get_addr_base_and_unit_offset (object, &start);
  if (!target || !VAR_P (target) || TREE_READONLY (target))
    return;
  layout slots = layout_of (TREE_TYPE (object));
  for (ccfi_run run : slots.typed)
    {
      run.offset += start.to_constant ();
      run.access
	  = ccfi_access (CCFI_DOMAIN_LOOSE, CCFI_CLASS_LOOSE, stickiness);
      m_writer.slots (target, run);
    }
}

void
initializer_scan::scan_record (tree value, HOST_WIDE_INT offset,
			       slot_context context)
{
  unsigned i;
  tree field;
  tree element;
  FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS (value), i, field, element)
    {
      if (!field || TREE_CODE (field) != FIELD_DECL || DECL_BIT_FIELD (field))
	continue;
      HOST_WIDE_INT position = offset + int_byte_position (field);
      if (!DECL_VIRTUAL_P (field))
	scan (element, TREE_TYPE (field), position, context.in_field (field));
      else if (!m_steering && !integer_zerop (element))
	add_slot (position,
		  ccfi_access (CCFI_DOMAIN_VTABLE, CCFI_CLASS_PRIVATE, 0));
    }
}

void
initializer_scan::scan_array (tree value, tree type, HOST_WIDE_INT offset,
			      slot_context context)
{
  tree element_type = TREE_TYPE (type);
  HOST_WIDE_INT size = int_size_in_bytes (element_type);
  if (size <= 0
      || (size < UNITS_PER_WORD
	  && !(m_steering
	       && (context.data || declares_data_p (element_type)))))
    return;

  HOST_WIDE_INT next = 0;
  unsigned i;
  tree index;
  tree element;
  FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS (value), i, index, element)
    {
      bool range = index && TREE_CODE (index) == RANGE_EXPR;
      if (index)
	next = tree_to_shwi (range ? TREE_OPERAND (index, 0) : index);
      HOST_WIDE_INT last
	  = range ? tree_to_shwi (TREE_OPERAND (index, 1)) : next;
      if (!initializer_zerop (element))
	for (; next <= last; next++)
	  scan (element, element_type, offset + next * size, context);
      next = last + 1;
    }
}

/* The variable's layout has its data, but not that of a union or a tail.  */
void
initializer_scan::scan_steering (tree value, tree type, HOST_WIDE_INT offset,
				 slot_context context)
{
  if (TREE_CODE (value) == STRING_CST && context.data)
    for (int i = 0;
	 i < TREE_STRING_LENGTH (value)
	 && (i < int_size_in_bytes (type) || !COMPLETE_TYPE_P (type));
	 i += static_cast<int> (int_size_in_bytes (TREE_TYPE (type))))
      scan_steering (integer_one_node, TREE_TYPE (type), offset + i, context);
  if (uint32_t access = data_access (type, context);
      access
      && (context.in_union
	  || offset >= int_size_in_bytes (TREE_TYPE (m_variable))))
    add_slot (offset, access & CCFI_ACCESS_KIND_MASK);

  if (!POINTER_TYPE_P (type) || initializer_zerop (value))
    return;
  STRIP_NOPS (value);
  warn_of_stored_address (value, DECL_SOURCE_LOCATION (m_variable));
  if (ops_pointer_p (type) || table_pointer_p (TREE_TYPE (value)))
    add_slot (offset, ccfi_access (CCFI_DOMAIN_OPS, CCFI_CLASS_PRIVATE, 0));
}

void
initializer_scan::scan_code_pointer (tree value, tree type,
				     HOST_WIDE_INT offset,
				     slot_context context)
{
  if (callback_type_p (type))
    {
      /* The class is no part of a tag, and would only split the runs.  */
      if (!initializer_zerop (value))
	add_slot (offset,
		  callback_access (type, context) % (1U << CCFI_CLASS_SHIFT));
    }
  /* Others may know this word as a callback: the readers of a linker set.  */
  else if (function_address_p (value)
	   && int_size_in_bytes (type) == UNITS_PER_WORD)
    add_slot (offset, ccfi_access (CCFI_DOMAIN_FUNCTION, CCFI_CLASS_PRIVATE,
				   CCFI_ANY_TYPE));
  else if (POINTER_TYPE_P (type))
    scan_data_pointer (value, type);
}

void
initializer_scan::scan (tree value, tree type, HOST_WIDE_INT offset,
			slot_context context)
{
  if (!value)
    return;
  if (m_steering)
    scan_steering (value, type, offset, context);
  else
    scan_code_pointer (value, type, offset, context);
  if (callback_type_p (type))
    return;

  while (CONVERT_EXPR_P (value) || TREE_CODE (value) == VIEW_CONVERT_EXPR)
    value = TREE_OPERAND (value, 0);
  if (TREE_CODE (value) != CONSTRUCTOR)
    return;
  if (TREE_CODE (type) == ARRAY_TYPE)
    scan_array (value, type, offset, context);
  else if (RECORD_OR_UNION_TYPE_P (type))
    scan_record (value, offset, context);
}

void
initializer_scan::record_code_pointers ()
{
  tree initial = DECL_INITIAL (m_variable);
  scan (initial, TREE_TYPE (m_variable), 0, { m_variable, false });
  for (const ccfi_run &run : m_runs)
    m_writer.slots (m_variable, run);

  std::vector<tree> functions;
  collect_addressed_functions (initial, functions);
  m_writer.addresses_taken (functions);
}

bool
initialized_p (tree variable)
{
  tree initial = DECL_INITIAL (variable);
  return initial && initial != error_mark_node && !initializer_zerop (initial);
}

std::vector<ccfi_run>
initializer_scan::steering_runs ()
{
  m_steering = true;
  if (initialized_p (m_variable))
    scan (DECL_INITIAL (m_variable), TREE_TYPE (m_variable), 0,
	  context_of (m_variable));
  /* A thread signs its own zeros.  */
  if (!has_data_p (m_variable)
      || (DECL_THREAD_LOCAL_P (m_variable) && !initialized_p (m_variable)))
    return m_runs;

  layout slots = layout_of_object (m_variable);
  if (slots.size < 0)
    error_at (DECL_SOURCE_LOCATION (m_variable),
	      "ccfi cannot protect the data of %qD, which has over 2 GiB",
	      m_variable);
  for (const ccfi_run &run : data_runs (slots))
    m_runs.push_back (run);
  return m_runs;
}

void
record_steering_slots (tree variable)
{
  tree noted
      = lookup_attribute (steering_attribute, DECL_ATTRIBUTES (variable));
  if (!noted)
    return;
  tree bytes = TREE_VALUE (TREE_VALUE (noted));
  std::vector<ccfi_run> runs (TREE_STRING_LENGTH (bytes) / sizeof (ccfi_run));
  memcpy (runs.data (), TREE_STRING_POINTER (bytes),
	  TREE_STRING_LENGTH (bytes));
  record_writer writer (variable);
  for (const ccfi_run &run : runs)
    writer.slots (variable, run);
}

/* Vtables are read-only, and their functions are callable by being virtual. */
bool
own_variable_p (varpool_node *node)
{
  return !node->alias && !node->in_other_partition
	 && !DECL_EXTERNAL (node->decl) && !DECL_VIRTUAL_P (node->decl);
}

} // namespace

void
note_steering_statics (void *, void *)
{
  if (in_lto_p || seen_error () || !(options.protections & PROTECT_POINTERS))
    return;
  varpool_node *node;
  FOR_EACH_VARIABLE (node)
    if (own_variable_p (node))
      if (std::vector runs = initializer_scan (node->decl).steering_runs ();
	  !runs.empty ())
	{
	  tree bytes
	      = build_string (runs.size () * sizeof (ccfi_run),
			      reinterpret_cast<const char *> (runs.data ()));
	  DECL_ATTRIBUTES (node->decl)
	      = tree_cons (get_identifier (steering_attribute),
			   build_tree_list (NULL_TREE, bytes),
			   DECL_ATTRIBUTES (node->decl));
	}
}

void
record_statics ()
{
  varpool_node *node;
  FOR_EACH_VARIABLE (node)
    if (TREE_ASM_WRITTEN (node->decl) && own_variable_p (node))
      {
	if (initialized_p (node->decl))
	  initializer_scan (node->decl).record_code_pointers ();
	record_steering_slots (node->decl);
      }
}

} // namespace ccfi
