/* Marks for vtable pointers.  Virtual calls, the offsets of virtual bases and
   typeid all start with a load of one, so that is what we check.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/fast/classes.h"
#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

/* Return the vtable pointer field that REFERENCE names, or null.  */
tree
vptr_field (tree reference)
{
  return TREE_CODE (reference) == COMPONENT_REF
		 && DECL_VIRTUAL_P (TREE_OPERAND (reference, 1))
	     ? TREE_OPERAND (reference, 1)
	     : NULL_TREE;
}

/* A call through a method pointer reads the vtable pointer with no field.  */
bool
vptr_p (tree reference)
{
  tree type = TREE_TYPE (reference);
  return vptr_field (reference)
	 || (TREE_CODE (reference) == MEM_REF && POINTER_TYPE_P (type)
	     && vtable_entry_type_p (TREE_TYPE (type)));
}

/* Return the statement that VALUE ends up in, by way of its only uses, and
   make VALUE what it has become by then.  */
gimple *
final_user (tree &value)
{
  use_operand_p use;
  gimple *user;
  while (TREE_CODE (value) == SSA_NAME && single_imm_use (value, &use, &user))
    {
      if (is_a<gphi *> (user) && !is_a<gphi *> (SSA_NAME_DEF_STMT (value)))
	value = gimple_phi_result (user);
      else if (is_gimple_assign (user))
	value = gimple_assign_lhs (user);
      else
	return user;
    }
  return nullptr;
}

/* Return the class whose method USER calls by way of ENTRY, virtually or
   through a method pointer, or null.  */
tree
called_class (gimple *user, tree entry)
{
  auto *call = safe_dyn_cast<gcall *> (user);
  if (!call || gimple_call_internal_p (call))
    return NULL_TREE;
  tree target = gimple_call_fn (call);
  if (TREE_CODE (target) == OBJ_TYPE_REF)
    target = OBJ_TYPE_REF_EXPR (target);
  tree method = gimple_call_fntype (call);
  return target == entry && TREE_CODE (method) == METHOD_TYPE
	     ? TYPE_METHOD_BASETYPE (method)
	     : NULL_TREE;
}

/* Return the number, from 1, of the entry that USER calls in the vtable of
   CLASS_TYPE, which may be null.  */
uint32_t
called_entry (gimple *user, tree class_type)
{
  tree target = class_type ? gimple_call_fn (user) : NULL_TREE;
  return target && TREE_CODE (target) == OBJ_TYPE_REF
	     ? std::min<uint32_t> (tree_to_uhwi (OBJ_TYPE_REF_TOKEN (target))
				       + 1,
				   CCFI_NO_ENTRY)
	     : uint32_t{ CCFI_NO_ENTRY };
}

/* Return the access for a load of the vtable pointer FIELD, as vptr_access. */
uint32_t
load_access (tree field, tree class_type)
{
  uint32_t access = vptr_access (field, class_type);
  if (!fast_p (current_function_decl)
      || ccfi_class_of (access) == CCFI_CLASS_LOOSE)
    return access;
  return ccfi_access (CCFI_DOMAIN_VTABLE, CCFI_CLASS_LOOSE, 0)
	 | CCFI_ACCESS_FAST | depth_of (class_type) << CCFI_ACCESS_DEPTH_SHIFT;
}

void
check_load (gassign *stmt, uint32_t access, tree class_type)
{
  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    code.call (routine::load_vptr,
	       { address, raw, access_argument (access),
		 name_argument (vtable_name (class_type)) },
	       result);
  };
  add_load_check (stmt, gimple_assign_rhs1 (stmt), check);
}

void
check_object_load (gassign *stmt)
{
  /* -fsanitize=vptr only looks, also at what a destructor has left.  */
  tree value = gimple_assign_lhs (stmt);
  gimple *user = final_user (value);
  if (user && gimple_call_internal_p (user, IFN_UBSAN_VPTR))
    return;

  /* A method pointer's adjustment may lead to any base.  */
  tree class_type = called_class (user, value);
  tree field = vptr_field (gimple_assign_rhs1 (stmt));
  uint32_t entry = field ? called_entry (user, class_type) : 0;
  if (!field)
    field = first_vptr_field (class_type);
  if (field && vtable_name (class_type).empty ())
    class_type = DECL_CONTEXT (field);
  check_load (stmt, load_access (field, class_type) | entry, class_type);
}

/* The constructor of a base takes its vtable pointers from a VTT, whose
   address has passed through memory.  */
void
check_vtt_load (tree value)
{
  value = origin_of (value);
  if (TREE_CODE (value) != SSA_NAME)
    return;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (auto *choice = dyn_cast<gphi *> (definition))
    for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
      check_vtt_load (gimple_phi_arg_def (choice, i));
  else if (gimple_assign_load_p (definition)
	   && TREE_CODE (gimple_assign_rhs1 (definition)) == MEM_REF)
    check_load (as_a<gassign *> (definition),
		ccfi_access (CCFI_DOMAIN_VTABLE, CCFI_CLASS_READ_ONLY, 0),
		NULL_TREE);
}

void
sign_store (gassign *stmt)
{
  if (checks_p (CCFI_PROTECT_VPTR))
    check_vtt_load (gimple_assign_rhs1 (stmt));
  tree slot = gimple_assign_lhs (stmt);
  builder code (stmt);
  code.call (routine::store,
	     { code.address_of (slot), gimple_assign_rhs1 (stmt),
	       access_argument (vptr_access (vptr_field (slot))) });
  code.insert_at_store (stmt);
}

bool
dynamic_cast_p (gcall *stmt, tree callee)
{
  return DECL_NAME (callee) && id_equal (DECL_NAME (callee), "__dynamic_cast")
	 && gimple_call_num_args (stmt) == 4;
}

/* Return the class that STMT casts from, or null.  The front end keeps it in
   the name of its type_info.  */
tree
source_class (gcall *stmt)
{
  tree type_info = origin_of (gimple_call_arg (stmt, 1));
  return TREE_CODE (type_info) == ADDR_EXPR
		 && VAR_P (TREE_OPERAND (type_info, 0))
	     ? TREE_TYPE (DECL_NAME (TREE_OPERAND (type_info, 0)))
	     : NULL_TREE;
}

/* Whether CALLEE is an inline method of an extern template, such as a stream
   buffer's.  With optimisation its virtual calls would be made here.  */
bool
left_to_library_p (tree callee)
{
  return !optimize && DECL_EXTERNAL (callee) && DECL_DECLARED_INLINE_P (callee)
	 && !DECL_STRUCT_FUNCTION (callee) && installed_p (callee)
	 && TREE_CODE (TREE_TYPE (callee)) == METHOD_TYPE
	 && !DECL_CXX_CONSTRUCTOR_P (callee)
	 && !DECL_CXX_DESTRUCTOR_P (callee);
}

/* STMT's first argument is an object of CLASS_TYPE, which may be null.  */
void
require_vptr (gcall *stmt, tree class_type)
{
  tree field = first_vptr_field (class_type);
  builder code (stmt);
  code.call (
      routine::require_vptr,
      { gimple_call_arg (stmt, 0),
	access_argument (load_access (field, field ? class_type : NULL_TREE)),
	name_argument (field ? vtable_name (class_type) : "") });
  code.insert_before (stmt);
}

} // namespace

bool
mark_vptr (gassign *stmt)
{
  if (gimple_store_p (stmt) && vptr_p (gimple_assign_lhs (stmt)))
    sign_store (stmt);
  else if (!gimple_assign_load_p (stmt) || !vptr_p (gimple_assign_rhs1 (stmt)))
    return false;
  else if (checks_p (CCFI_PROTECT_VPTR))
    check_object_load (stmt);
  return true;
}

void
mark_delegated_use (gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  if (!callee || !checks_p (CCFI_PROTECT_VPTR))
    return;
  if (dynamic_cast_p (stmt, callee))
    require_vptr (stmt, source_class (stmt));
  else if (left_to_library_p (callee)
	   && first_vptr_field (TYPE_METHOD_BASETYPE (TREE_TYPE (callee))))
    require_vptr (stmt, TYPE_METHOD_BASETYPE (TREE_TYPE (callee)));
}

void
mark_destructor (const std::vector<gimple *> &statements)
{
  if (!DECL_CXX_DESTRUCTOR_P (current_function_decl))
    return;

  /* A destructor begins by storing every vtable pointer of its class.  Those
     at no fixed offset are in virtual bases, which outlive it.  */
  tree self = ssa_default_def (cfun, DECL_ARGUMENTS (current_function_decl));
  std::vector<HOST_WIDE_INT> offsets;
  for (gimple *stmt : statements)
    if (is_gimple_assign (stmt) && vptr_field (gimple_assign_lhs (stmt)))
      {
	split_address slot (build_fold_addr_expr (gimple_assign_lhs (stmt)));
	if (self && slot.base == self)
	  offsets.push_back (slot.offset);
      }

  for (gimple *stmt : statements)
    if (is_a<greturn *> (stmt))
      {
	builder code (stmt);
	for (HOST_WIDE_INT offset : offsets)
	  code.call (routine::drop, { code.advance (self, offset),
				      size_argument (sizeof (uintptr_t)) });
	code.insert_before (stmt);
      }
}

} // namespace ccfi
