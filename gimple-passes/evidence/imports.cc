/* What the declaration of an import shows: which types it is told of, and
   whether it can give hardened code a function pointer.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/evidence.h"

#include "gimple-passes/mark/builder.h"
#include "plugin/source-files.h"

namespace ccfi
{
namespace
{

bool
void_pointer_p (tree type)
{
  return POINTER_TYPE_P (type) && VOID_TYPE_P (TREE_TYPE (type));
}

bool
writable_through_p (tree type)
{
  return POINTER_TYPE_P (type) && !TYPE_READONLY (TREE_TYPE (type));
}

/* CALLEE makes values of TYPE.  */
void
receive (tree type, node callee)
{
  add_edge (shape_node (type, true), callee, all_labels);
}

/* CALLEE is given a value of TYPE.  */
void
show (tree type, node callee)
{
  if (function_pointer_type_p (type))
    for_each_parameter (TREE_TYPE (type), [callee] (tree parameter) {
      receive (parameter, callee);
    });
  else if (writable_through_p (type) && POINTER_TYPE_P (TREE_TYPE (type)))
    receive (type, callee);
  else
    add_edge (shape_node (type, false), callee,
	      writable_through_p (type) ? all_labels
					: unsigned{ CCFI_EDGE_COPIES });
}

/* Whether a parameter of TYPE brings code back, by its declaration.  */
bool
gives_by_parameter_p (tree type)
{
  if (!function_pointer_type_p (type))
    return writable_through_p (type) && leads_to_code_p (type);
  bool gives = false;
  for_each_parameter (TREE_TYPE (type), [&gives] (tree parameter) {
    gives = gives || leads_to_code_p (parameter);
  });
  return gives;
}

/* Whether TYPE is a structure, points to one, or is a function that does.  */
bool
handles_records_p (tree type)
{
  while (POINTER_TYPE_P (type) || TREE_CODE (type) == ARRAY_TYPE)
    type = TREE_TYPE (type);
  if (!FUNC_OR_METHOD_TYPE_P (type))
    return RECORD_OR_UNION_TYPE_P (type);
  bool found = handles_records_p (TREE_TYPE (type));
  for_each_parameter (type, [&found] (tree parameter) {
    found = found || handles_records_p (parameter);
  });
  return found;
}

/* Whether the number VALUE is made a pointer, or kept for later.  */
bool
used_as_pointer_p (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return true;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    if (gimple *user = USE_STMT (use);
	gimple_assign_cast_p (user) || gimple_assign_single_p (user))
      if (tree copy = gimple_assign_lhs (user);
	  POINTER_TYPE_P (TREE_TYPE (copy))
	  || (untyped_word_p (TREE_TYPE (copy)) && used_as_pointer_p (copy)))
	return true;
  return false;
}

/* Whether CALL can bring code back in a way that its callee's type hides.  */
bool
hides_code_p (gcall *call)
{
  tree result = gimple_call_lhs (call);
  if (result && untyped_word_p (TREE_TYPE (result))
      && !POINTER_TYPE_P (TREE_TYPE (result)) && used_as_pointer_p (result))
    return true;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree given = TREE_TYPE (origin_of (gimple_call_arg (call, i)));
	parameter_type (call, i) ? leads_to_code_p (given)
				 : may_hide_code_p (given))
      return true;
  return false;
}

void
show_arguments (gcall *call, node callee)
{
  receive (gimple_call_return_type (call), callee);
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree given = TREE_TYPE (origin_of (gimple_call_arg (call, i)));
      tree declared = parameter_type (call, i);
      /* As in get_interface ((void **) &table).  */
      bool cast = declared && POINTER_TYPE_P (declared)
		  && void_pointer_p (TREE_TYPE (declared));
      show (declared && !cast ? declared : given, callee);
      if (function_pointer_type_p (given))
	show (given, callee);
    }
}

/* Return the node of whoever has supplied the function pointer VALUE, or 0. */
node
supplier_of (tree value)
{
  value = origin_of (value);
  if (TREE_CODE (value) != SSA_NAME)
    return 0;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (routine_called_by (definition) == routine::redirect)
    return supplier_of (gimple_call_arg (definition, 0));
  if (tree getter = is_gimple_call (definition)
			? gimple_call_fndecl (definition)
			: NULL_TREE)
    return imported_p (getter) ? symbol_node (getter) : 0;
  if (!gimple_assign_load_p (definition))
    return 0;
  tree slot = gimple_assign_rhs1 (definition);
  tree holder = context_of (slot).holder;
  /* std::function would stand for too many.  */
  return holder && !standard_p (holder)
		 && function_pointer_type_p (TREE_TYPE (slot))
	     ? callee_node (holder, TREE_TYPE (slot))
	     : 0;
}

/* Whether VALUE is a routine of libc's that has a stand-in.  */
bool
redirected_routine_p (tree value)
{
  gimple *definition
      = TREE_CODE (value) == SSA_NAME ? SSA_NAME_DEF_STMT (value) : nullptr;
  return definition && routine_called_by (definition) == routine::redirect
	 && TREE_CODE (gimple_call_arg (definition, 0)) == ADDR_EXPR;
}

} // namespace

bool
imported_p (tree decl)
{
  if (!DECL_EXTERNAL (decl) || routine_declared_by (decl) != routine::none)
    return false;
  symtab_node *symbol = symtab_node::get (decl);
  return VAR_P (decl)
	 || (!fndecl_built_in_p (decl) && !(symbol && symbol->definition)
	     && !DECL_IS_OPERATOR_NEW_P (decl)
	     && !DECL_IS_OPERATOR_DELETE_P (decl)
	     && !startswith (symbol_name (decl).c_str (), "__cxa_")
	     && symbol_name (decl) != "__dynamic_cast");
}

std::vector<node>
callees_of (gcall *call)
{
  if (gimple_call_internal_p (call))
    return {};
  if (tree callee = gimple_call_fndecl (call))
    return imported_p (callee) ? std::vector{ symbol_node (callee) }
			       : std::vector<node>{};
  tree target = gimple_call_fn (call);
  if (redirected_routine_p (origin_of (target)))
    return {};

  return { ccfi_place_node (CCFI_PLACE_LOOKED_UP),
	   TREE_CODE (target) == OBJ_TYPE_REF
	       ? method_node (TYPE_METHOD_BASETYPE (gimple_call_fntype (call)))
	       : supplier_of (target) };
}

void
follow_import (tree decl)
{
  if (!imported_p (decl))
    return;
  tree type = TREE_TYPE (decl);
  tree value = VAR_P (decl) ? strip_array_types (type) : TREE_TYPE (type);
  if (VAR_P (decl) && !installed_p (decl))
    receive (type, symbol_node (decl));

  bool gives = leads_to_code_p (value);
  bool may_give = VAR_P (decl)
		      ? may_hide_code_p (build_pointer_type (type))
		      : may_hide_code_p (value) && !DECL_IS_MALLOC (decl);
  if (!VAR_P (decl))
    for_each_parameter (type, [&] (tree parameter) {
      gives = gives || gives_by_parameter_p (parameter);
      may_give = may_give
		 || (may_hide_code_p (parameter)
		     && !(void_pointer_p (parameter)
			  && !writable_through_p (parameter)));
    });
  /* Casts and containers hide what it does with its header's other types.  */
  if (kind_of_file (decl) == file_kind::package_header
      && (gives || may_give || handles_records_p (type)))
    {
      add_edge (header_node (file_of (decl)), symbol_node (decl),
		CCFI_EDGE_FILLS);
      may_give = true;
    }
  /* The runtime takes any import from C++ for one that may give.  */
  bool mangled = startswith (symbol_name (decl).c_str (), "_Z");
  if (gives && (!mangled || function_pointer_type_p (value)))
    list_symbol (decl, CCFI_PLACE_GIVERS);
  else if (may_give && !mangled)
    list_symbol (decl, CCFI_PLACE_POSSIBLE_GIVERS);
}

void
follow_imports (gimple *stmt)
{
  auto *call = dyn_cast<gcall *> (stmt);
  if (!call)
    return;
  for (node callee : callees_of (call))
    show_arguments (call, callee);

  tree callee = gimple_call_fndecl (call);
  if (!callee || !imported_p (callee))
    return;
  follow_import (callee);
  if (!startswith (symbol_name (callee).c_str (), "_Z") && hides_code_p (call))
    list_symbol (callee, CCFI_PLACE_POSSIBLE_GIVERS);
}

void
follow_override ()
{
  tree self = current_function_decl;
  std::string name = library_name (self);
  if (name.empty () || startswith (name.c_str (), "_Z"))
    return;
  for_each_parameter (TREE_TYPE (self), [&] (tree parameter) {
    if (!leads_to_code_p (parameter))
      return;
    list_symbol (self, CCFI_PLACE_TAKERS);
    /* The base system calls only reserved names with its own callbacks.  */
    if (name[0] == '_')
      {
	add_edge (shape_node (parameter, true), symbol_node (self),
		  CCFI_EDGE_TYPED);
	list_symbol (self, CCFI_PLACE_GIVERS);
      }
  });
}

} // namespace ccfi
