/* A pointer that fails its check travels as a stub: through copies, and as an
   argument or result of function pointer type.  So the verdict reaches a call
   in any function, by way of registers alone.  Every other use is one by which
   the program could see the value, and gets the real one.

     before:  if (f == g)          after:  if (__ccfi_reveal (f) == g)
		print ((long) f);            print ((long) __ccfi_reveal (f));
	      run (f);                     run (f);

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/reveals.h"

namespace ccfi
{
namespace
{

/* Whether VALUE may be a stub from the start.  */
bool
stub_source_p (tree value)
{
  gimple *definition = SSA_NAME_DEF_STMT (origin_of (value));
  routine which = routine_called_by (definition);
  if (which != routine::none)
    return which == routine::load_function || which == routine::load_method;
  if (auto *call = dyn_cast<gcall *> (definition))
    return !gimple_call_internal_p (call)
	   && function_pointer_type_p (gimple_call_return_type (call));
  return is_a<gasm *> (definition)
	 && function_pointer_type_p (TREE_TYPE (value));
}

/* Return the pointer that USER makes by merely copying VALUE, or null.  */
tree
copy_made_by (gimple *user, tree value)
{
  tree result = NULL_TREE;
  if (is_a<gphi *> (user))
    result = gimple_phi_result (user);
  else if (is_gimple_assign (user))
    {
      tree_code code = gimple_assign_rhs_code (user);
      if (code == SSA_NAME || CONVERT_EXPR_CODE_P (code)
	  || (code == COND_EXPR && gimple_assign_rhs1 (user) != value))
	result = gimple_assign_lhs (user);
    }
  return result && TREE_CODE (result) == SSA_NAME
		 && POINTER_TYPE_P (TREE_TYPE (result))
	     ? result
	     : NULL_TREE;
}

/* Whether USE is the target of CALL, or an argument that the callee takes for
   a function pointer.  */
bool
called_or_passed_p (gcall *call, use_operand_p use)
{
  if (gimple_call_internal_p (call))
    return false;
  /* Nothing may precede a call that returns twice.  */
  if (use->use == gimple_call_fn_ptr (call)
      || gimple_call_flags (call) & ECF_RETURNS_TWICE)
    return true;
  for (unsigned index : callback_arguments (call))
    if (use->use == gimple_call_arg_ptr (call, index))
      return true;
  return false;
}

/* Whether TEXT may call its operands, or is a barrier that only hands them on
   as function pointers.  */
bool
calls_or_passes_p (gasm *text)
{
  const char *code = gimple_asm_string (text);
  if (*code)
    return strstr (code, "call") || strstr (code, "jmp");
  for (unsigned i = 0; i < gimple_asm_noutputs (text); i++)
    if (tree output = TREE_VALUE (gimple_asm_output_op (text, i));
	TREE_CODE (output) != SSA_NAME
	|| !function_pointer_type_p (TREE_TYPE (output)))
      return false;
  return true;
}

/* Whether a stub will do for VALUE in this USE.  */
bool
takes_stub_p (use_operand_p use, tree value, const by_value_traffic &traffic)
{
  gimple *user = USE_STMT (use);
  tree type = TREE_TYPE (value);
  if (is_gimple_debug (user) || routine_called_by (user) != routine::none
      || null_test_p (user) || traffic.exports_callback_p (user))
    return true;
  if (auto *call = dyn_cast<gcall *> (user))
    return called_or_passed_p (call, use);
  if (is_a<greturn *> (user))
    return function_pointer_type_p (TREE_TYPE (DECL_RESULT (cfun->decl)));
  if (auto *text = dyn_cast<gasm *> (user))
    {
      for (unsigned i = 0; i < gimple_asm_ninputs (text); i++)
	if (use->use == &TREE_VALUE (gimple_asm_input_op (text, i)))
	  return function_pointer_type_p (type) && calls_or_passes_p (text);
      return false;
    }
  /* A call through a method pointer makes it a number, to see whether it picks
     an entry of the vtable.  A stub does not.  */
  return gimple_assign_cast_p (user)
	 && TREE_CODE (TREE_TYPE (type)) == METHOD_TYPE;
}

void
reveal_uses (tree value, const by_value_traffic &traffic)
{
  std::vector<gimple *> users;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, value)
    if (!copy_made_by (USE_STMT (use), value))
      users.push_back (USE_STMT (use));

  for (gimple *user : users)
    {
      builder code (user);
      tree revealed = NULL_TREE;
      ssa_op_iter operands;
      FOR_EACH_SSA_USE_OPERAND (use, user, operands, SSA_OP_USE)
	if (USE_FROM_PTR (use) == value && !takes_stub_p (use, value, traffic))
	  {
	    revealed = revealed ? revealed : code.reveal (value);
	    SET_USE (use, revealed);
	  }
      if (!revealed)
	continue;
      /* This is now the use that a warning about VALUE can point at.  */
      copy_warning (SSA_NAME_DEF_STMT (revealed), user);
      update_stmt (user);
      code.insert_before (user);
    }
}

} // namespace

std::vector<tree>
pointer_results_of (const std::vector<gimple *> &statements)
{
  std::vector<tree> results;
  tree result;
  ssa_op_iter operands;
  for (gimple *stmt : statements)
    FOR_EACH_SSA_TREE_OPERAND (result, stmt, operands, SSA_OP_DEF)
      if (POINTER_TYPE_P (TREE_TYPE (result)))
	results.push_back (result);
  return results;
}

void
reveal_stubs (const std::vector<tree> &results,
	      const by_value_traffic &traffic)
{
  std::vector<tree> carriers;
  hash_set<tree> seen;
  auto add = [&] (tree value) {
    if (value && !seen.add (value))
      carriers.push_back (value);
  };
  for (tree parameter = DECL_ARGUMENTS (cfun->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    if (function_pointer_type_p (TREE_TYPE (parameter)))
      add (ssa_default_def (cfun, parameter));
  for (tree result : results)
    if (TREE_CODE (origin_of (result)) == SSA_NAME && stub_source_p (result))
      add (result);

  /* The list grows meanwhile.  */
  for (size_t done = 0; done < carriers.size ();)
    {
      tree value = carriers[done++];
      imm_use_iterator uses;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, uses, value)
	add (copy_made_by (USE_STMT (use), value));
      reveal_uses (value, traffic);
    }
}

} // namespace ccfi
