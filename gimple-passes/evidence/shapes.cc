/* The nodes that stand for slots and types.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/shapes.h"

#include "gimple-passes/mark/layout.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/source-files.h"

namespace ccfi
{
namespace
{

/* How many pointers are followed from a parameter or a result.  */
const int most_hops = 3;

/* Return the stock code that needs no more evidence to write HOLDER, or 0.  */
node
audience_of (tree holder)
{
  /* The package's own extern variable has an edge to its symbol too.  */
  if (holder && VAR_P (holder) && DECL_EXTERNAL (holder)
      && !installed_p (holder))
    return ccfi_place_node (CCFI_PLACE_USERS);
  switch (class_of (holder))
    {
    case CCFI_CLASS_PRIVATE:
      return 0;
    case CCFI_CLASS_PACKAGE:
      return ccfi_place_node (CCFI_PLACE_USERS);
    default:
      return ccfi_place_node (holder && standard_p (holder)
				  ? CCFI_PLACE_CXX_WRITERS
				  : CCFI_PLACE_WRITERS);
    }
}

node
record_node (tree type)
{
  return listed_node (CCFI_NODE_RECORD, record_name (type));
}

/* Return that of the structure around FIELD if that is an ops pointer, or 0.
   ccfi-check need not know one that only may be.  */
node
ops_holder_node (tree field)
{
  return ops_pointer_p (strip_array_types (TREE_TYPE (field)))
	     ? node_named (CCFI_NODE_RECORD,
			   record_name (DECL_CONTEXT (field)))
	     : 0;
}

/* Gathers the nodes that lead to one, which is named after them.  So types
   with one name but other contents stay apart.  */
class junction
{
public:
  void
  add (node from, unsigned labels)
  {
    if (from)
      m_inputs[from] |= labels;
  }

  node
  finish () const
  {
    if (m_inputs.empty ())
      return 0;
    if (m_inputs.size () == 1 && m_inputs.begin ()->second == all_labels)
      return m_inputs.begin ()->first;
    node joined = 0;
    for (const auto &[from, labels] : m_inputs)
      joined = ccfi_node (CCFI_NODE_SHAPE, joined * 31 + from + labels);
    for (const auto &[from, labels] : m_inputs)
      add_edge (from, from_declarations (joined), labels);
    return joined;
  }

private:
  std::map<node, unsigned> m_inputs;
};

/* Return what COMPUTE makes of the complete TYPE and DETAIL, but only once. */
template <typename Compute>
node
once_for (tree type, int detail, Compute compute)
{
  static std::map<std::pair<unsigned, int>, node> known;
  auto [place, added] = known.try_emplace ({ TYPE_UID (type), detail }, 0);
  if (added)
    place->second = compute ();
  return place->second;
}

bool
open_record_p (tree type)
{
  return RECORD_OR_UNION_TYPE_P (type) && COMPLETE_TYPE_P (type)
	 && !method_pointer_type_p (type);
}

bool
base_p (tree field)
{
  return DECL_ARTIFICIAL (field) && !DECL_VIRTUAL_P (field);
}

/* RTTI leads from an object's class to its bases, where there is any.  */
node
record_contents (tree type, bool as_base)
{
  junction slots;
  if (!as_base || !flag_rtti)
    slots.add (class_node (type), all_labels);
  for_each_field (type, [&slots] (tree field) {
    tree member = completed (strip_array_types (TREE_TYPE (field)));
    slots.add (ops_holder_node (field), all_labels);
    if (callback_type_p (member))
      slots.add (record_node (DECL_CONTEXT (field)), all_labels);
    else if (open_record_p (member))
      slots.add (
	  once_for (member, base_p (field),
		    [&] { return record_contents (member, base_p (field)); }),
	  all_labels);
  });
  return slots.finish ();
}

bool
private_p (tree type)
{
  tree field = first_vptr_field (type);
  return field && class_of (field) == CCFI_CLASS_PRIVATE;
}

node
shape_within (tree type, bool received, int hops)
{
  type = completed (strip_array_types (type));
  if (POINTER_TYPE_P (type))
    return hops ? shape_within (TREE_TYPE (type), received, hops - 1) : 0;
  if (!open_record_p (type))
    return 0;
  return once_for (type, hops * 2 + received, [&] {
    junction slots;
    /* To know a class is not to copy its vtable pointer.  */
    if (private_p (type) || (received && !standard_p (type)))
      slots.add (class_node (type), CCFI_EDGE_FILLS);
    for_each_field (type, [&] (tree field) {
      if (node holder = ops_holder_node (field);
	  holder && class_of (field) <= CCFI_CLASS_PACKAGE)
	slots.add (holder, all_labels);
      if (!callback_type_p (strip_array_types (TREE_TYPE (field))))
	slots.add (shape_within (TREE_TYPE (field), false, hops), all_labels);
      else if (class_of (field) <= CCFI_CLASS_PACKAGE)
	slots.add (record_node (DECL_CONTEXT (field)), all_labels);
    });
    return slots.finish ();
  });
}

bool
code_within_p (tree type, int hops)
{
  type = completed (strip_array_types (type));
  if (callback_type_p (type))
    return true;
  if (POINTER_TYPE_P (type))
    return hops && code_within_p (TREE_TYPE (type), hops - 1);
  return open_record_p (type) && once_for (type, hops, [&] {
	   bool found = false;
	   for_each_field (type, [&] (tree field) {
	     found = found || DECL_VIRTUAL_P (field)
		     || code_within_p (TREE_TYPE (field), hops);
	   });
	   return found;
	 });
}

/* REACHED says whether a pointer has led to TYPE.  */
bool
hiding_place_within_p (tree type, bool reached, int hops)
{
  type = completed (strip_array_types (type));
  if (POINTER_TYPE_P (type))
    return !hops || hiding_place_within_p (TREE_TYPE (type), true, hops - 1);
  if (!open_record_p (type))
    return reached
	   && (!COMPLETE_TYPE_P (type) || untyped_word_p (type)
	       || FUNC_OR_METHOD_TYPE_P (type));
  return once_for (type, hops, [&] {
    bool found = false;
    for_each_field (type, [&] (tree field) {
      found = found || hiding_place_within_p (TREE_TYPE (field), true, hops);
    });
    return found;
  });
}

} // namespace

node
slot_node (tree holder, tree type)
{
  node slot = slot_key (holder, type);
  node whole = slot;
  if (holder && TREE_CODE (holder) == FIELD_DECL)
    {
      whole = record_node (DECL_CONTEXT (holder));
      add_edge (slot, whole, all_labels);
      for (const char *header : package_headers_of (holder))
	add_edge (whole, header_node (header), CCFI_EDGE_FILLS);
    }
  else if (holder)
    listed_node (CCFI_NODE_SLOT, holder_name (holder));
  if (holder && VAR_P (holder) && DECL_EXTERNAL (holder))
    add_edge (slot, symbol_node (holder), CCFI_EDGE_FILLS);
  add_edge (whole, audience_of (holder), CCFI_EDGE_FILLS);
  return slot;
}

node
header_node (const char *file)
{
  return node_named (CCFI_NODE_HEADER, lbasename (file));
}

node
callee_node (tree holder, tree type)
{
  node slot = slot_node (holder, type);
  node callee = ccfi_node (CCFI_NODE_OPERAND, slot);
  add_edge (callee, slot, CCFI_EDGE_FILLS);
  add_edge (callee, audience_of (holder), passes_on);
  return callee;
}

node
method_node (tree class_type)
{
  tree field = first_vptr_field (class_type);
  if (field && installed_p (field))
    return ccfi_place_node (CCFI_PLACE_CXX_WRITERS);
  node method
      = unit_local (ccfi_node (CCFI_NODE_OPERAND, class_node (class_type)));
  add_edge (method, class_node (class_type), CCFI_EDGE_FILLS);
  return method;
}

node
class_node (tree class_type)
{
  std::string name = vtable_name (class_type);
  return name.empty ()
	     ? 0
	     : listed_node (CCFI_NODE_CLASS, name.substr (strlen ("_ZTV")));
}

std::string
record_name (tree type)
{
  std::string name = type_name (type);
  if (!name.empty ())
    return name;
  for_each_field (type, [&name] (tree field) {
    if (DECL_NAME (field))
      name += std::string (" ") + IDENTIFIER_POINTER (DECL_NAME (field)) + ";";
  });
  return "{" + name + " }";
}

node
contents_node (tree type, tree holder)
{
  type = completed (strip_array_types (type));
  if (callback_type_p (type))
    return slot_node (holder, type);
  if (ops_pointer_p (type))
    return holder ? slot_key (holder, type) : 0;
  return open_record_p (type)
	     ? once_for (type, 0,
			 [&] { return record_contents (type, false); })
	     : 0;
}

node
shape_node (tree type, bool received)
{
  return shape_within (type, received, most_hops);
}

bool
leads_to_code_p (tree type)
{
  return code_within_p (type, most_hops);
}

bool
may_hide_code_p (tree type)
{
  return hiding_place_within_p (type, false, most_hops);
}

bool
table_p (tree type)
{
  type = completed (strip_array_types (type));
  if (!open_record_p (type))
    return callback_type_p (type);
  if (!contents_node (type) || !declares_slots_p (type))
    return false;
  return once_for (type, 0, [type] {
    int callbacks = 0, others = 0;
    for_each_field (type, [&] (tree field) {
      tree member = TREE_TYPE (field);
      if (table_p (member))
	callbacks++;
      else if (!DECL_VIRTUAL_P (field) && !INTEGRAL_TYPE_P (member)
	       && !(POINTER_TYPE_P (member)
		    && TYPE_READONLY (TREE_TYPE (member))))
	others++;
    });
    return !others || callbacks > others;
  });
}

bool
standard_p (tree decl_or_type)
{
  std::string name = qualified_name (decl_or_type);
  return startswith (name.c_str (), "std::")
	 || startswith (name.c_str (), "__gnu_cxx::");
}

} // namespace ccfi
