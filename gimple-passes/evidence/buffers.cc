/* Where the bytes of slots go with their type dropped.

   The pointers of a function fall into groups, which share memory or its
   contents.  A group has the types that it is ever seen as, and ends: where it
   enters or leaves the function as an untyped pointer.  Each type gets an edge
   to each end, and so does each end by which others can come in.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/evidence.h"

#include "gimple-passes/evidence/operands.h"
#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

/* Return the field that the argument INDEX of CALL points at, if that gets a
   loose tag.  The tag speaks for this one object, where an edge would for all.
 */
tree
loosened_field (gcall *call, unsigned index)
{
  tree address = origin_of (gimple_call_arg (call, index));
  return TREE_CODE (address) == ADDR_EXPR
		 && TREE_CODE (TREE_OPERAND (address, 0)) == COMPONENT_REF
		 && loosens_argument_p (call, index)
	     ? TREE_OPERAND (TREE_OPERAND (address, 0), 1)
	     : NULL_TREE;
}

/* Whether FUNCTION looks like one by which a library's template lets the
   library copy an object, as for Qt's QVariant.  The storage is then the
   library's, which may move it too.  */
bool
copies_for_library_p (tree function)
{
  unsigned untyped = 0;
  for_each_parameter (TREE_TYPE (function), [&untyped] (tree type) {
    untyped += points_to_p (type, void_p);
  });
  return untyped >= 2 && installed_p (function) && !standard_p (function);
}

class pointer_groups
{
public:
  void follow (gimple *stmt);
  void follow_parameters ();
  void add_edges ();

private:
  struct group
  {
    /* Where paths come from and where they go, with the labels of each.  */
    std::map<node, unsigned> sources;
    std::map<node, unsigned> ends;
  };

  size_t member (tree pointer);
  size_t root (size_t index);
  void join (tree a, tree b);
  void see_as (tree pointer, tree type);
  void come_from (tree pointer, node source, unsigned labels = passes_on);
  void go_to (tree pointer, node end, unsigned labels = passes_on);
  void go_to (tree pointer, ccfi_place copier);
  void keep_in (tree pointer, tree reference);
  void describe_address (tree address);
  void follow_access (tree reference, bool load);
  void follow_assignment (gassign *stmt);
  void follow_operand (gcall *stmt, tree pointer, tree declared,
		       unsigned index);
  void follow_call (gcall *stmt);
  static void link (group part, size_t number);

  hash_map<tree, size_t> m_indices;
  std::vector<size_t> m_parents;
  std::map<node, bool> m_fields;   /* Whether each is a void *.  */
  std::map<size_t, group> m_notes; /* By member, until add_edges.  */
};

bool
may_point_p (tree value)
{
  return value
	 && (TREE_CODE (value) == SSA_NAME || TREE_CODE (value) == ADDR_EXPR)
	 && untyped_word_p (TREE_TYPE (value));
}

size_t
pointer_groups::member (tree pointer)
{
  if (size_t *known = m_indices.get (pointer))
    return *known;
  size_t index = m_parents.size ();
  m_parents.push_back (index);
  m_indices.put (pointer, index);
  if (TREE_CODE (pointer) == ADDR_EXPR)
    describe_address (pointer);
  else if (TREE_CODE (pointer) == SSA_NAME)
    see_as (pointer, type_at (pointer));
  return index;
}

size_t
pointer_groups::root (size_t index)
{
  while (m_parents[index] != index)
    index = m_parents[index] = m_parents[m_parents[index]];
  return index;
}

void
pointer_groups::join (tree a, tree b)
{
  size_t first = member (a);
  size_t second = root (member (b));
  m_parents[root (first)] = second;
}

void
pointer_groups::see_as (tree pointer, tree type)
{
  if (node contents = contents_node (type))
    come_from (pointer, contents,
	       table_p (type) ? passes_on : passes_on & ~CCFI_EDGE_OFFERS);
}

void
pointer_groups::come_from (tree pointer, node source, unsigned labels)
{
  size_t index = member (pointer);
  m_notes[index].sources[source] |= labels;
}

void
pointer_groups::go_to (tree pointer, node end, unsigned labels)
{
  size_t index = member (pointer);
  m_notes[index].ends[end] |= labels;
}

void
pointer_groups::go_to (tree pointer, ccfi_place copier)
{
  go_to (pointer, ccfi_place_node (copier), copies);
}

/* POINTER is loaded from REFERENCE, stored there, or points at its bytes.  */
void
pointer_groups::keep_in (tree pointer, tree reference)
{
  tree holder = context_of (reference).holder;
  if (!holder)
    return;
  if (node mover = mover_of (holder, TREE_TYPE (pointer)))
    {
      go_to (pointer, mover, copies);
      return;
    }
  tree type = strip_array_types (TREE_TYPE (reference));
  if (!byte_p (type) && !points_to_p (type, byte_p)
      && !points_to_p (type, void_p))
    return;
  if (TREE_CODE (holder) != FIELD_DECL && !is_global_var (holder))
    join (pointer, holder);
  else if (!installed_p (holder) || !points_to_p (type, void_p))
    {
      /* Each object's void * may point at something else, so it is followed
	 to no other field.  */
      node buffer = node_named (CCFI_NODE_BUFFER, holder_name (holder));
      go_to (pointer, buffer, copies);
      come_from (pointer, buffer, copies);
      m_fields[buffer] = points_to_p (type, void_p);
    }
}

void
pointer_groups::describe_address (tree address)
{
  tree object = TREE_OPERAND (address, 0);
  if (TREE_CODE (object) == STRING_CST || TREE_CODE (object) == FUNCTION_DECL)
    return;
  while (TREE_CODE (object) == ARRAY_REF)
    object = TREE_OPERAND (object, 0);
  if (node contents
      = contents_node (TREE_TYPE (object), context_of (object).holder))
    come_from (address, contents);
  if (TREE_CODE (object) == MEM_REF)
    {
      if (may_point_p (TREE_OPERAND (object, 0)))
	join (address, TREE_OPERAND (object, 0));
    }
  else if (byte_p (strip_array_types (TREE_TYPE (object))))
    keep_in (address, object);
}

/* GCC folds a cast into the access.  */
void
pointer_groups::follow_access (tree reference, bool load)
{
  tree base = reference;
  while (handled_component_p (base))
    base = TREE_OPERAND (base, 0);
  if (TREE_CODE (base) != MEM_REF || !may_point_p (TREE_OPERAND (base, 0)))
    return;
  see_as (TREE_OPERAND (base, 0), TREE_TYPE (base));
  if (load && VECTOR_TYPE_P (TREE_TYPE (base)))
    go_to (TREE_OPERAND (base, 0), CCFI_PLACE_VECTORS);
}

void
pointer_groups::follow_assignment (gassign *stmt)
{
  tree lhs = gimple_assign_lhs (stmt);
  tree rhs = gimple_assign_rhs1 (stmt);
  follow_access (lhs, false);
  follow_access (TREE_CODE (rhs) == ADDR_EXPR ? TREE_OPERAND (rhs, 0) : rhs,
		 TREE_CODE (rhs) != ADDR_EXPR);
  if (gimple_store_p (stmt))
    {
      if (may_point_p (rhs) && POINTER_TYPE_P (TREE_TYPE (lhs)))
	keep_in (rhs, lhs);
      return;
    }
  if (!may_point_p (lhs))
    return;
  if (gimple_assign_load_p (stmt))
    {
      if (POINTER_TYPE_P (TREE_TYPE (rhs)))
	keep_in (lhs, rhs);
      return;
    }

  tree_code code = gimple_assign_rhs_code (stmt);
  if (code == COND_EXPR)
    for (tree choice :
	 { gimple_assign_rhs2 (stmt), gimple_assign_rhs3 (stmt) })
      {
	if (may_point_p (choice))
	  join (lhs, choice);
      }
  else if (may_point_p (rhs)
	   && (gimple_assign_single_p (stmt) || CONVERT_EXPR_CODE_P (code)
	       || code == POINTER_PLUS_EXPR
	       || (gimple_num_ops (stmt) == 3
		   && TREE_CODE (gimple_assign_rhs2 (stmt)) == INTEGER_CST)))
    join (lhs, rhs);
}

/* POINTER is the operand INDEX of STMT, whose callee has DECLARED its type, or
   has not.  */
void
pointer_groups::follow_operand (gcall *stmt, tree pointer, tree declared,
				unsigned index)
{
  if (declared && !untyped_operand_p (declared, gimple_call_fntype (stmt)))
    {
      std::string name = library_name (gimple_call_fndecl (stmt));
      if (POINTER_TYPE_P (declared))
	see_as (pointer, TREE_TYPE (declared));
      if (startswith (name.c_str (), "_mm") && name.find ("load") != name.npos)
	go_to (pointer, CCFI_PLACE_VECTORS);
    }
  else
    for (const auto &[end, labels] : ends_of_operand (stmt, declared, index))
      go_to (pointer, end, labels);
}

void
pointer_groups::follow_call (gcall *stmt)
{
  if (gimple_call_internal_p (stmt))
    return;
  if (routine which = routine_called_by (stmt); which != routine::none)
    {
      if (which == routine::copy && may_point_p (gimple_call_arg (stmt, 0))
	  && may_point_p (gimple_call_arg (stmt, 1)))
	join (gimple_call_arg (stmt, 0), gimple_call_arg (stmt, 1));
      return;
    }

  tree lhs = gimple_call_lhs (stmt);
  bool returns_pointer = may_point_p (lhs) && POINTER_TYPE_P (TREE_TYPE (lhs));
  if (returns_pointer)
    follow_operand (stmt, lhs, gimple_call_return_type (stmt), result_index);
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (tree argument = gimple_call_arg (stmt, i);
	may_point_p (argument) && POINTER_TYPE_P (TREE_TYPE (argument)))
      {
	if (tree field = loosened_field (stmt, i))
	  for (node stock_code : callees_of (stmt))
	    add_edge (callee_node (field, TREE_TYPE (field)), stock_code,
		      passes_on);
	else
	  follow_operand (stmt, argument, parameter_type (stmt, i), i);
      }

  if (tree place = returns_pointer ? placement_of (lhs) : NULL_TREE;
      may_point_p (place))
    {
      join (lhs, place);
      if (copies_for_library_p (current_function_decl))
	go_to (lhs, CCFI_PLACE_CXX_WRITERS);
    }
}

void
pointer_groups::follow (gimple *stmt)
{
  if (auto *choice = dyn_cast<gphi *> (stmt))
    {
      for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
	if (may_point_p (gimple_phi_arg_def (choice, i)))
	  join (gimple_phi_result (choice), gimple_phi_arg_def (choice, i));
    }
  else if (auto *assignment = dyn_cast<gassign *> (stmt))
    follow_assignment (assignment);
  else if (auto *call = dyn_cast<gcall *> (stmt))
    follow_call (call);
  else if (auto *exit = dyn_cast<greturn *> (stmt))
    {
      tree signature = TREE_TYPE (current_function_decl);
      if (may_point_p (gimple_return_retval (exit))
	  && untyped_operand_p (TREE_TYPE (signature), signature))
	come_from (gimple_return_retval (exit),
		   operand_node (current_function_decl, result_index));
    }
}

void
pointer_groups::follow_parameters ()
{
  tree self = current_function_decl;
  unsigned index = 0;
  for (tree parameter = DECL_ARGUMENTS (self); parameter;
       parameter = DECL_CHAIN (parameter), index++)
    if (untyped_operand_p (TREE_TYPE (parameter), TREE_TYPE (self)))
      {
	tree value = ssa_default_def (cfun, parameter);
	come_from (value ? value : parameter, operand_node (self, index));
	if (TREE_ADDRESSABLE (self) || DECL_VIRTUAL_P (self))
	  add_edge (block_parameter_node (TREE_TYPE (self), index,
					  TREE_TYPE (parameter)),
		    operand_node (self, index), copies);
      }
}

/* Link each source of PART to each end.  NUMBER is its own in the function. */
void
pointer_groups::link (group part, size_t number)
{
  /* Else the edges would be the product of the two.  */
  if (part.sources.size () > 2 && part.ends.size () > 2)
    {
      node hub = unit_local (
	  operand_node (current_function_decl, result_index + 1 + number));
      for (const auto &[source, labels] : part.sources)
	add_edge (source, hub, labels);
      part.sources = { { hub, passes_on } };
    }
  for (const auto &[source, first] : part.sources)
    for (const auto &[end, second] : part.ends)
      add_edge (source, end, first & second);
}

void
pointer_groups::add_edges ()
{
  std::map<size_t, group> groups;
  for (const auto &[index, notes] : m_notes)
    {
      group &whole = groups[root (index)];
      for (const auto &[source, labels] : notes.sources)
	whole.sources[source] |= labels;
      for (const auto &[end, labels] : notes.ends)
	whole.ends[end] |= labels;
    }

  for (const auto &[index, whole] : groups)
    {
      group contexts, others = { {}, whole.ends };
      for (const auto &source : whole.sources)
	(m_fields.count (source.first) && m_fields[source.first] ? contexts
								 : others)
	    .sources.insert (source);
      for (const auto &end : whole.ends)
	if (!m_fields.count (end.first))
	  contexts.ends.insert (end);
      link (others, 2 * index);
      link (contexts, 2 * index + 1);
    }
}

} // namespace

tree
placement_of (tree pointer)
{
  gimple *definition = TREE_CODE (pointer) == SSA_NAME
			   ? SSA_NAME_DEF_STMT (pointer)
			   : nullptr;
  std::string callee = definition && is_gimple_call (definition)
			   ? library_name (gimple_call_fndecl (definition))
			   : "";
  return callee == "_ZnwmPv" || callee == "_ZnamPv"
	     ? gimple_call_arg (definition, 1)
	     : NULL_TREE;
}

void
follow_buffers (function *fn)
{
  pointer_groups groups;
  groups.follow_parameters ();
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	 gsi_next (&at))
      groups.follow (at.phi ());
  for_each_statement (fn, [&groups] (gimple *stmt) {
    if (!gimple_clobber_p (stmt))
      groups.follow (stmt);
  });
  groups.add_edges ();
}

} // namespace ccfi
