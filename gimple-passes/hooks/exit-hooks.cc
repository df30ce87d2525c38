/* Keeps the vtable pointers of a static or thread-local object usable after an
   exit handler has destroyed it, at no cost to other destructors.

     before:  __cxa_atexit (T::~T, &object, &__dso_handle);

     after:   __cxa_atexit (handler, &object, &__dso_handle);

	      static void handler (void *p)
	      {
		__ccfi_retiring (p, sizeof (T));
		T::~T (p);
		__ccfi_retired (p, sizeof (T));
	      }
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/exit-hooks.h"

#include "tree-iterator.h"

namespace ccfi
{
namespace
{

/* Return a static function called NAME, with one parameter and no body.  */
tree
declare_handler (tree name, location_t location)
{
  tree handler = build_decl (
      location, FUNCTION_DECL, name,
      build_function_type_list (void_type_node, ptr_type_node, NULL_TREE));
  SET_DECL_ASSEMBLER_NAME (handler, name);
  TREE_STATIC (handler) = 1;
  TREE_USED (handler) = 1;
  TREE_ADDRESSABLE (handler) = 1;
  DECL_ARTIFICIAL (handler) = 1;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (handler) = 1;
  DECL_INITIAL (handler) = make_node (BLOCK);
  BLOCK_SUPERCONTEXT (DECL_INITIAL (handler)) = handler;

  tree result = build_decl (location, RESULT_DECL, NULL_TREE, void_type_node);
  DECL_CONTEXT (result) = handler;
  DECL_RESULT (handler) = result;

  tree object = build_decl (location, PARM_DECL, get_identifier ("object"),
			    ptr_type_node);
  DECL_ARTIFICIAL (object) = 1;
  DECL_ARG_TYPE (object) = ptr_type_node;
  DECL_CONTEXT (object) = handler;
  DECL_ARGUMENTS (handler) = object;
  return handler;
}

/* Return the handler that runs DESTRUCTOR, whose class has SIZE.  */
tree
handler_for (tree destructor, tree size, location_t location)
{
  tree name = clone_function_name (destructor, "ccfi_exit");
  if (cgraph_node *known = cgraph_node::get_for_asmname (name))
    return known->decl;

  tree handler = declare_handler (name, location);
  tree object = DECL_ARGUMENTS (handler);
  tree this_type = TREE_VALUE (TYPE_ARG_TYPES (TREE_TYPE (destructor)));
  for (tree call :
       { build_call_expr (routine_decl (routine::retiring), 2, object, size),
	 build_call_expr_loc (location, destructor, 1,
			      fold_convert (this_type, object)),
	 build_call_expr (routine_decl (routine::retired), 2, object, size) })
    append_to_statement_list_force (call, &DECL_SAVED_TREE (handler));

  push_struct_function (handler);
  cfun->function_end_locus = location;
  pop_cfun ();
  cgraph_node::add_new_function (handler, false);
  return handler;
}

tree
find_variable (tree *operand, int *, void *)
{
  tree variable = *operand;
  return VAR_P (variable) && is_global_var (variable)
		 && declares_slots_p (TREE_TYPE (variable))
		 && int_size_in_bytes (TREE_TYPE (variable)) > 0
	     ? variable
	     : NULL_TREE;
}

} // namespace

void
hook_atexit (const call_site &site)
{
  tree address = origin_of (site.argument (0));
  if (TREE_CODE (address) != ADDR_EXPR)
    return;
  tree destructor = TREE_OPERAND (address, 0);
  if (TREE_CODE (destructor) != FUNCTION_DECL
      || !DECL_CXX_DESTRUCTOR_P (destructor))
    return;
  tree type = TYPE_METHOD_BASETYPE (TREE_TYPE (destructor));
  if (declares_slots_p (type))
    gimple_call_set_arg (
	site.stmt, 0,
	build_fold_addr_expr (
	    handler_for (destructor, size_argument (int_size_in_bytes (type)),
			 gimple_location (site.stmt))));
}

void
hook_exit_helper (tree fndecl)
{
  if (!DECL_ARTIFICIAL (fndecl) || !DECL_NAME (fndecl)
      || !startswith (IDENTIFIER_POINTER (DECL_NAME (fndecl)), "__tcf"))
    return;
  auto *scope = as_a<gbind *> (gimple_seq_first_stmt (gimple_body (fndecl)));
  walk_stmt_info walk = {};
  walk_gimple_seq (gimple_bind_body (scope), nullptr, find_variable, &walk);
  tree variable = walk.callback_result;
  if (!variable)
    return;

  builder code (DECL_SOURCE_LOCATION (fndecl));
  auto mark = [&] (routine which) {
    code.call (which,
	       { code.address_of (variable),
		 size_argument (int_size_in_bytes (TREE_TYPE (variable))) });
    return code.take ();
  };
  gimple_seq body = mark (routine::retiring);
  gimple_seq_add_stmt (&body, gimple_build_try (gimple_bind_body (scope),
						mark (routine::retired),
						GIMPLE_TRY_FINALLY));
  gimple_bind_set_body (scope, body);
}

} // namespace ccfi
