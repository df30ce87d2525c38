/* Signing protected data in memory that has just been allocated.

     before:  c = calloc (n, sizeof *c);    after:  c = calloc (n, sizeof *c);
						    __ccfi_sign_bytes (c, ...);

   Statics have records, and "ccfi-copies" signs locals.  Data that is found in
   any other memory is listed as evidence, and may then be zero with no tag.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"

#include "gimple-passes/data/allocations.h"
#include "gimple-passes/data/requests.h"
#include "gimple-passes/evidence/evidence.h"

namespace ccfi
{
namespace
{

bool
untyped_pointer_p (tree type)
{
  return POINTER_TYPE_P (type)
	 && (VOID_TYPE_P (TREE_TYPE (type))
	     || (INTEGRAL_TYPE_P (strip_array_types (TREE_TYPE (type)))
		 && int_size_in_bytes (strip_array_types (TREE_TYPE (type)))
			== 1));
}

/* STMT has found OBJECT at the start of SIZE fresh bytes.  Unless they are an
   ARRAY, the rest is a payload.  */
void
sign_allocated (gimple *stmt, const data_object &object, tree size, bool array)
{
  size = fold_convert (size_type_node, size);
  if (!array && !object.has_tail_p ())
    size = fold_build2 (
	MIN_EXPR, size_type_node, size,
	size_argument (int_size_in_bytes (object.element_type ())));
  builder code (stmt);
  size = code.copy_of (code.value_of (size));
  code.insert_before (stmt);
  object.sign (code, { NULL_TREE, size });
  code.insert_after (stmt);
  /* Where only some fields are protected, programs may count on zeros.  */
  if (object.whole_p ())
    object.list_in (CCFI_PLACE_ALLOCATED_DATA);
}

/* CALL is how -ftrivial-auto-var-init fills a local, after it was signed.  */
void
sign_filled_local (gcall *call)
{
  tree local = gimple_call_lhs (call);
  if (TREE_CODE (local) == WITH_SIZE_EXPR)
    local = TREE_OPERAND (local, 0);
  auto object
      = TREE_CODE (local) == MEM_REF
	    ? data_object::behind (TREE_OPERAND (local, 0), TREE_TYPE (local))
	    : data_object::at (local);
  builder code (call);
  if (object)
    object->sign (code, { NULL_TREE, gimple_call_arg (call, 0) });
  code.insert_after (call);
}

/* Whether STMT gives all of OBJECT, which POINTER leads to, a value.  */
bool
initializes_p (gimple *stmt, tree pointer, const data_object &object)
{
  tree type = object.element_type ();
  if (auto *call = dyn_cast<gcall *> (stmt))
    return library_name (gimple_call_fndecl (call)) == "memset"
	   && gimple_call_num_args (call) == 3
	   && gimple_call_arg (call, 0) == pointer
	   && whole_units_p (gimple_call_arg (call, 2),
			     int_size_in_bytes (type));
  tree target = gimple_store_p (stmt) ? gimple_get_lhs (stmt) : NULL_TREE;
  return target && TREE_CODE (target) == MEM_REF && !gimple_clobber_p (stmt)
	 && TREE_OPERAND (target, 0) == pointer
	 && completed (TREE_TYPE (target)) == completed (type);
}

/* Whether that is the first thing that happens to the memory at POINTER, after
   STMT has made it, unless it is null.  */
bool
initialized_at_once_p (gimple *stmt, tree pointer, const data_object &object)
{
  const int reach = 32;
  std::set<tree> copies = { pointer };
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  for (int steps = 0; steps < reach && !gsi_end_p (at); steps++)
    {
      gimple *next = gsi_stmt (at);
      if (tree lhs = gimple_get_lhs (next); lhs && origin_of (lhs) == pointer)
	copies.insert (lhs);
      else if (std::any_of (copies.begin (), copies.end (), [&] (tree copy) {
		 return initializes_p (next, copy, object);
	       }))
	return true;
      else if (gimple_vuse (next) && !gimple_store_p (next)
	       && routine_called_by (next) == routine::none && next != stmt)
	return false;

      basic_block bb = gsi_bb (at);
      gsi_next_nondebug (&at);
      auto *test = dyn_cast<gcond *> (next);
      if (test && null_test_p (test) && copies.count (gimple_cond_lhs (test)))
	{
	  edge taken, other;
	  extract_true_false_edges_from_block (bb, &taken, &other);
	  at = gsi_start_nondebug_after_labels_bb (
	      (gimple_cond_code (test) == NE_EXPR ? taken : other)->dest);
	}
    }
  return false;
}

/* Finds where the current function gives a type to untyped memory.  */
class start_finder
{
public:
  void follow (gimple *stmt);

private:
  void see_as (gimple *stmt, tree pointer, tree type);
  void follow_result (gcall *call, const data_object &object);
  void follow_argument (gcall *call, unsigned index);
  void follow_reference (gimple *stmt, tree reference);
  void note_unseen (gimple *stmt, const data_object &object);

  std::set<std::pair<tree, tree>> m_seen;
};

void
start_finder::note_unseen (gimple *stmt, const data_object &object)
{
  object.list_in (CCFI_PLACE_UNSEEN_DATA);
  warn_of_gap (gimple_location (stmt),
	       "cannot see where the protected data of "
		   + quoted (object.name ())
		   + " starts out, so a zero there passes with no tag",
	       "it sees variables, and an allocator that is given the "
		   + quoted ("sizeof"));
}

void
start_finder::follow_result (gcall *call, const data_object &object)
{
  allocation source (call);
  HOST_WIDE_INT unit = int_size_in_bytes (object.element_type ());
  tree size = source.regrows_p () ? NULL_TREE : source.size (unit);
  if (source.regrows_p ())
    object.list_in (CCFI_PLACE_REGROWN_DATA);
  else if (size)
    {
      bool array = whole_units_p (size, unit);
      sign_allocated (call, object, size, array);
      if (!array && !object.has_tail_p () && !single_p (size, unit))
	note_unseen (call, object);
    }
  else if (!source.given_p (object.element_type ())
	   && !initialized_at_once_p (call, gimple_call_lhs (call), object))
    note_unseen (call, object);
}

/* STMT takes POINTER for the address of a TYPE.  */
void
start_finder::see_as (gimple *stmt, tree pointer, tree type)
{
  if (!declares_data_p (type) || TREE_CODE (pointer) == INTEGER_CST)
    return;
  /* The C++ library constructs what it keeps in its own bytes.  */
  if (lang_GNU_CXX () && standard_p (current_function_decl)
      && !placement_of (origin_of (pointer)))
    return;
  pointer = origin_of (pointer);
  gimple *definition = TREE_CODE (pointer) == SSA_NAME
			   ? SSA_NAME_DEF_STMT (pointer)
			   : nullptr;
  auto *call = safe_dyn_cast<gcall *> (definition);
  tree source = pointer;
  if (definition && is_gimple_assign (definition))
    source = gimple_assign_rhs1 (definition);
  tree given = call ? gimple_call_return_type (call) : TREE_TYPE (source);
  if (call && POINTER_TYPE_P (given) && intended_callee (call)
      && installed_p (intended_callee (call))
      && imported_p (intended_callee (call)))
    given = ptr_type_node;
  if ((POINTER_TYPE_P (given) && declares_data_p (TREE_TYPE (given)))
      || (call
	  && startswith (library_name (intended_callee (call)).c_str (),
			 "__cxa_")
	  && gimple_call_num_args (call)
	  && POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, 0))))
      || !m_seen.insert ({ pointer, completed (type) }).second)
    return;
  auto object = data_object::behind (pointer, type);
  if (!object)
    return;

  bool untyped = untyped_pointer_p (given);
  bool moved = definition && is_gimple_assign (definition)
	       && gimple_assign_rhs_code (definition) == POINTER_PLUS_EXPR;
  if (call && untyped)
    follow_result (call, *object);
  else if (tree size = moved ? size_after_cookie (definition) : NULL_TREE)
    sign_allocated (definition, *object, size, true);
  else if (initialized_at_once_p (stmt, pointer, *object))
    return;
  else if (untyped
	   && (TREE_CODE (source) == ADDR_EXPR
	       || (moved
		   && untyped_pointer_p (TREE_TYPE (origin_of (source))))))
    note_unseen (stmt, *object);
  else
    object->list_in (CCFI_PLACE_CAST_DATA);
}

/* As in get ((void **) &object).  */
void
start_finder::follow_argument (gcall *call, unsigned index)
{
  tree argument = gimple_call_arg (call, index);
  tree declared = parameter_type (call, index);
  tree slot = type_at (argument);
  if (declared && POINTER_TYPE_P (declared) && POINTER_TYPE_P (slot)
      && completed (TREE_TYPE (declared)) != completed (slot))
    if (auto object
	= data_object::behind (null_pointer_node, TREE_TYPE (slot)))
      object->list_in (CCFI_PLACE_CAST_DATA);
}

void
start_finder::follow_reference (gimple *stmt, tree reference)
{
  if (TREE_CODE (reference) == ADDR_EXPR)
    reference = TREE_OPERAND (reference, 0);
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    /* Which member a union starts out as is not known.  */
    if (tree whole = TREE_OPERAND (reference, 0);
	TREE_CODE (TREE_TYPE (whole)) == UNION_TYPE
	&& declares_data_p (TREE_TYPE (whole)) && !context_of (whole).data
	&& !gimple_store_p (stmt))
      if (auto object = data_object::at (reference))
	note_unseen (stmt, *object);
  if (TREE_CODE (reference) == MEM_REF)
    see_as (stmt, TREE_OPERAND (reference, 0), TREE_TYPE (reference));
}

void
start_finder::follow (gimple *stmt)
{
  auto convert = [&] (tree value, tree to) {
    if (value && to && POINTER_TYPE_P (to) && is_gimple_val (value)
	&& POINTER_TYPE_P (TREE_TYPE (value)))
      see_as (stmt, value, strip_array_types (TREE_TYPE (to)));
  };
  tree lhs = gimple_get_lhs (stmt);
  if (lhs && TREE_CODE (lhs) == SSA_NAME)
    convert (lhs, TREE_TYPE (lhs));
  if (auto *call = dyn_cast<gcall *> (stmt))
    {
      if (gimple_call_internal_p (call, IFN_DEFERRED_INIT))
	sign_filled_local (call);
      for (unsigned i = 0;
	   !gimple_call_internal_p (call) && i < gimple_call_num_args (call);
	   i++)
	{
	  convert (gimple_call_arg (call, i), parameter_type (call, i));
	  follow_argument (call, i);
	}
    }
  else if (auto *exit = dyn_cast<greturn *> (stmt))
    convert (gimple_return_retval (exit),
	     TREE_TYPE (DECL_RESULT (cfun->decl)));
  else if (gimple_assign_single_p (stmt) && gimple_store_p (stmt))
    convert (gimple_assign_rhs1 (stmt), TREE_TYPE (lhs));
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i))
      follow_reference (stmt, operand);
}

} // namespace

void
mark_data_starts (const std::vector<gimple *> &statements)
{
  start_finder finder;
  for (gimple *stmt : statements)
    finder.follow (stmt);
}

} // namespace ccfi
