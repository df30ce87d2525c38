/* Where functions are cast, stored and handed over.  One whose address is a
   constant is followed by its name, and any other as all of its type.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/evidence.h"

#include "gimple-passes/evidence/casts.h"
#include "gimple-passes/evidence/operands.h"
#include "gimple-passes/mark/marking.h"
#include "plugin/hashes.h"
#include "plugin/notes.h"
#include "plugin/source-files.h"

namespace ccfi
{
namespace
{

/* Return the function whose address VALUE is, or null.  */
tree
constant_function (tree value)
{
  value = origin_of (value);
  STRIP_NOPS (value);
  return TREE_CODE (value) == ADDR_EXPR
		 && TREE_CODE (TREE_OPERAND (value, 0)) == FUNCTION_DECL
	     ? TREE_OPERAND (value, 0)
	     : NULL_TREE;
}

/* Return the node of the functions that VALUE may point to, or 0.  */
node
source_of (tree value)
{
  if (tree function = constant_function (value))
    return TREE_CODE (TREE_TYPE (function)) == FUNCTION_TYPE
	       ? function_node (function)
	       : 0;
  return plain_callback_p (TREE_TYPE (value))
		 && TREE_CODE (value) != INTEGER_CST
	     ? type_node (TREE_TYPE (value))
	     : 0;
}

/* VALUE is taken for one of the type TO.  GIMPLE drops most such casts.  */
void
flow (tree value, tree to)
{
  node source = source_of (value);
  if (!source)
    return;
  tree function = constant_function (value);
  if (!function)
    convert (source, TREE_TYPE (TREE_TYPE (value)), to);
  else if (!DECL_EXTERNAL (function))
    convert (source, TREE_TYPE (function), to);
  else
    {
      if (sends_p (library_name (function)))
	add_edge (indirect_senders, ccfi_place_node (CCFI_PLACE_KERNEL),
		  copies);
      /* Its definition may disagree with this declaration.  */
      convert (source, NULL_TREE, to);
      follow_import (function);
    }
}

node
union_node (tree type)
{
  return node_named (CCFI_NODE_UNION, record_name (type));
}

/* Call VISIT with the node of each union that REFERENCE is a part of.  */
template <typename Visitor>
void
for_each_union (tree reference, Visitor visit)
{
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (tree whole = TREE_TYPE (TREE_OPERAND (reference, 0));
	TREE_CODE (whole) == UNION_TYPE)
      visit (union_node (whole));
}

bool
exempt_here_p ()
{
  return current_function_decl
	 && (!checks_p (CCFI_PROTECT_FPTR)
	     || loosened_in (current_function_decl) & CCFI_PROTECT_FPTR);
}

void
admit_all_functions (tree pointer_type)
{
  add_edge (ccfi_place_node (CCFI_PLACE_ALL_FUNCTIONS),
	    type_node (pointer_type), CCFI_EDGE_CASTS);
}

void
follow_read (tree reference)
{
  tree type = TREE_TYPE (reference);
  auto read = [reference] (slot_context context, tree callback) {
    node slot = slot_node (context.holder, callback);
    if (!plain_callback_p (callback))
      return;
    for_each_union (reference, [callback, slot] (node whole) {
      add_edge (whole, type_node (callback), CCFI_EDGE_CASTS);
      add_edge (whole, slot, CCFI_EDGE_STORES);
    });
    /* The reason for an exemption may be a cast that we cannot see.  */
    if (context.listed || exempt_here_p ())
      admit_all_functions (callback);
  };
  for_each_callback (type, context_of (reference), read);
  if (TREE_CODE (reference) == COMPONENT_REF && untyped_word_p (type))
    if (tree whole = TREE_TYPE (TREE_OPERAND (reference, 0));
	TREE_CODE (whole) == UNION_TYPE && contents_node (whole))
      add_edge (union_node (whole), lost_type, CCFI_EDGE_CASTS);
}

/* REFERENCE gets the functions of SOURCE or, if that is 0, any that fit.  */
void
follow_write (tree reference, node source)
{
  tree type = TREE_TYPE (reference);
  slot_context outermost = context_of (reference);
  for_each_callback (
      type, outermost, [&] (slot_context context, tree callback) {
	if (!plain_callback_p (callback))
	  return;
	node functions = source ? source : type_node (callback);
	/* The fields of a structure keep their names when it is copied.  */
	if (context.holder == outermost.holder)
	  add_edge (functions, slot_node (context.holder, callback),
		    CCFI_EDGE_STORES);
	for_each_union (reference, [functions] (node whole) {
	  add_edge (functions, whole, CCFI_EDGE_CASTS);
	});
      });
}

/* Whether the address that STMT has goes no further than to an asm.  */
bool
only_for_assembly_p (gimple *stmt)
{
  tree address
      = is_gimple_assign (stmt) ? gimple_assign_lhs (stmt) : NULL_TREE;
  use_operand_p use;
  gimple *user;
  return is_a<gasm *> (stmt)
	 || (address && TREE_CODE (address) == SSA_NAME
	     && single_imm_use (address, &use, &user)
	     && only_for_assembly_p (user));
}

/* Anything that fits may be stored through ADDRESS, or loaded.  */
void
follow_address (tree address)
{
  if (!address || TREE_CODE (address) != ADDR_EXPR)
    return;
  tree object = TREE_OPERAND (address, 0);
  bool in_union = false;
  for_each_union (object, [&in_union] (node) { in_union = true; });
  if (in_union || callback_type_p (strip_array_types (TREE_TYPE (object))))
    {
      follow_read (object);
      follow_write (object, 0);
    }
}

void
follow_assignment (gassign *stmt)
{
  tree lhs = gimple_assign_lhs (stmt);
  tree rhs = gimple_assign_rhs1 (stmt);
  if (TREE_CODE_CLASS (gimple_assign_rhs_code (stmt)) == tcc_comparison)
    return;
  for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
    flow (gimple_op (stmt, i), TREE_TYPE (lhs));
  follow_pointer (rhs, TREE_TYPE (lhs));
  follow_access (lhs);
  follow_access (TREE_CODE (rhs) == ADDR_EXPR ? TREE_OPERAND (rhs, 0) : rhs);
  if (gimple_assign_load_p (stmt))
    follow_read (rhs);
  if (gimple_store_p (stmt) && !initializer_zerop (rhs))
    follow_write (lhs, source_of (rhs));
}

void
follow_copy (gcall *mark)
{
  tree to = element_at (origin_of (gimple_call_arg (mark, 0)));
  tree from = element_at (origin_of (gimple_call_arg (mark, 1)));
  if (function_pointer_type_p (from))
    convert (type_node (from), TREE_TYPE (from), to);
}

/* Whether CALLEE, or null, may not take a callback as the type that it has
   DECLARED.  Libraries cast one of the generic type back, and a prototype that
   is in no header may not be the definition's.  */
bool
untyped_parameter_p (tree callee, tree declared)
{
  if (!callee || !declared || !function_pointer_type_p (declared))
    return false;
  return installed_p (callee)
	     ? generic_function_p (declared)
	     : imported_p (callee)
		   && kind_of_file (callee) == file_kind::source;
}

void
follow_call (gcall *stmt)
{
  tree lhs = gimple_call_lhs (stmt);
  if (lhs && !is_gimple_reg (lhs))
    follow_write (lhs, 0);
  if (gimple_call_internal_p (stmt))
    return;

  tree callee = gimple_call_fndecl (stmt);
  tree called_as = build_pointer_type (gimple_call_fntype (stmt));
  if (!callee && plain_callback_p (called_as))
    {
      flow (gimple_call_fn (stmt), called_as);
      if (!keeps_prototypes_p ())
	admit_all_functions (called_as);
    }
  if (tree result = TREE_TYPE (TREE_TYPE (called_as));
      lhs && plain_callback_p (result))
    convert (type_node (result), TREE_TYPE (result), TREE_TYPE (lhs));

  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    {
      tree argument = gimple_call_arg (stmt, i);
      tree declared = parameter_type (stmt, i);
      if (!is_gimple_val (argument))
	follow_read (argument);
      if (!callee || !fndecl_built_in_p (callee))
	follow_pointer (argument, declared);
      node source = source_of (argument);
      /* printf only looks.  */
      if (!source || (!declared && callee && fndecl_built_in_p (callee)))
	continue;
      flow (argument,
	    untyped_parameter_p (callee, declared) ? NULL_TREE : declared);
      for (node stock_code : callees_of (stmt))
	add_edge (source, stock_code, CCFI_EDGE_FILLS);
    }
}

void
follow_return (tree value)
{
  tree self = current_function_decl;
  tree declared = TREE_TYPE (DECL_RESULT (self));
  flow (value, declared);
  follow_pointer (value, declared);
  if (cgraph_node *symbol = cgraph_node::get (self);
      TREE_PUBLIC (self) || DECL_VIRTUAL_P (self) || DECL_PRESERVE_P (self)
      || symbol->address_taken || symbol->has_aliases_p ())
    add_edge (source_of (value), ccfi_place_node (CCFI_PLACE_WRITERS),
	      CCFI_EDGE_FILLS);
  if (!is_gimple_val (value))
    follow_read (value);
}

/* An operand that is tied to an output keeps its type.  */
void
follow_assembly (gasm *stmt)
{
  for (unsigned i = 0; i < gimple_asm_ninputs (stmt); i++)
    {
      tree operand = gimple_asm_input_op (stmt, i);
      const char *constraint
	  = TREE_STRING_POINTER (TREE_VALUE (TREE_PURPOSE (operand)));
      flow (TREE_VALUE (operand),
	    ISDIGIT (*constraint)
		? TREE_TYPE (TREE_VALUE (gimple_asm_output_op (
		      stmt, strtoul (constraint, nullptr, 10))))
		: NULL_TREE);
    }
}

/* VALUE initialises a TYPE in HOLDER, which lies in each of UNIONS.  */
void
follow_value (tree value, tree type, tree holder, std::vector<node> &unions)
{
  if (TREE_CODE (value) != CONSTRUCTOR)
    {
      flow (value, type);
      if (node source = source_of (value); source && plain_callback_p (type))
	{
	  add_edge (source, slot_node (holder, type), CCFI_EDGE_STORES);
	  for (node whole : unions)
	    add_edge (source, whole, CCFI_EDGE_CASTS);
	}
      STRIP_NOPS (value);
      follow_address (value);
      follow_pointer (value, type);
      return;
    }

  type = TREE_TYPE (value);
  if (TREE_CODE (type) == UNION_TYPE)
    unions.push_back (union_node (type));
  unsigned i;
  tree index;
  tree element;
  FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS (value), i, index, element)
    if (index && TREE_CODE (index) == FIELD_DECL)
      follow_value (element, TREE_TYPE (index), index, unions);
    else if (TREE_CODE (type) == ARRAY_TYPE && !CONSTANT_CLASS_P (element))
      follow_value (element, TREE_TYPE (type), holder, unions);
  if (TREE_CODE (type) == UNION_TYPE)
    unions.pop_back ();
}

} // namespace

node
recorded_function_node (tree fndecl)
{
  return ccfi_function_node (bare_function_name (fndecl).c_str (),
			     function_type_hash (TREE_TYPE (fndecl)));
}

node
function_node (tree fndecl)
{
  std::string name = library_name (fndecl);
  return name.empty () || startswith (name.c_str (), "_Z")
	     ? recorded_function_node (fndecl)
	     : ccfi_function_node (name.c_str (), CCFI_ANY_TYPE);
}

void
follow_callbacks (gimple *stmt)
{
  if (auto *choice = dyn_cast<gphi *> (stmt))
    {
      for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
	flow (gimple_phi_arg_def (choice, i),
	      TREE_TYPE (gimple_phi_result (choice)));
      return;
    }
  if (routine which = routine_called_by (stmt); which != routine::none)
    {
      if (which == routine::copy)
	follow_copy (as_a<gcall *> (stmt));
      return;
    }

  if (!only_for_assembly_p (stmt))
    for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
      follow_address (gimple_op (stmt, i));
  if (auto *assignment = dyn_cast<gassign *> (stmt))
    follow_assignment (assignment);
  else if (auto *call = dyn_cast<gcall *> (stmt))
    follow_call (call);
  else if (auto *text = dyn_cast<gasm *> (stmt))
    follow_assembly (text);
  else if (auto *exit = dyn_cast<greturn *> (stmt);
	   exit && gimple_return_retval (exit))
    follow_return (gimple_return_retval (exit));
}

void
follow_initializer (tree variable)
{
  tree initial = DECL_INITIAL (variable);
  std::vector<node> unions;
  if (!initial || initial == error_mark_node)
    return;
  follow_value (initial, TREE_TYPE (variable), variable, unions);

  /* The readers of a linker set declare it as they please.  */
  if (lookup_attribute ("section", DECL_ATTRIBUTES (variable)))
    lose_initial_types (variable);
}

} // namespace ccfi
