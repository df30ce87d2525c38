/* Where the program itself drops a slot's type, as in

     *(void **) &api.open = dlsym (library, "open");

   whatever fills the slot will not sign it.  The slot gets a signed mark that
   makes it loose until its next typed store.  A cast to void * or char * is
   not enough: that is how every buffer overflow starts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/hashes.h"

namespace ccfi
{
namespace
{

/* Return the type of the object that ADDRESS was made to point at.  */
tree
pointee_of (tree address)
{
  return type_at (origin_of (address));
}

/* Mark the layout SLOTS at ADDRESS loose before STMT.  */
void
loosen_before (gimple *stmt, tree address, const layout &slots,
	       uint32_t stickiness = 0)
{
  if (slots.typed.empty ())
    return;
  builder code (stmt);
  code.loosen (TREE_CODE (address) == ADDR_EXPR
		   ? code.address_of (TREE_OPERAND (address, 0))
		   : address,
	       slots, stickiness);
  code.insert_before (stmt);
}

/* Likewise for the slots of OBJECT, seen as a TYPE.  */
void
loosen_object (gimple *stmt, tree object, tree type, uint32_t stickiness = 0)
{
  if (addressable_p (object))
    loosen_before (stmt, build1 (ADDR_EXPR, build_pointer_type (type), object),
		   layout_of (type), stickiness);
}

/* ADDRESS is about to be used, in STMT, as a POINTER_TYPE.  */
void
mark_conversion (gimple *stmt, tree address, tree pointer_type)
{
  if ((TREE_CODE (address) != SSA_NAME && TREE_CODE (address) != ADDR_EXPR)
      || !POINTER_TYPE_P (TREE_TYPE (address)))
    return;
  tree slot_type = type_at (address);
  uint32_t stickiness;
  if (drops_type_p (pointer_type, slot_type, &stickiness))
    loosen_before (stmt, address, layout_of (slot_type), stickiness);
}

/* Return the access of the declared function pointer under REFERENCE, a
   MEM_REF, or 0.  GCC folds the cast of an address into the access.  */
uint32_t
function_slot_under (tree reference)
{
  return function_slot_at (pointee_of (TREE_OPERAND (reference, 0)),
			   int_cst_value (TREE_OPERAND (reference, 1)));
}

/* Whether VALUE is the address of a function, whatever its type.  */
bool
function_address_p (tree value)
{
  value = origin_of (value);
  if (TREE_CODE (value) == INTEGER_CST)
    return false;
  if (function_pointer_type_p (TREE_TYPE (value)))
    return true;
  gimple *definition
      = TREE_CODE (value) == SSA_NAME ? SSA_NAME_DEF_STMT (value) : nullptr;
  if (!definition || !is_gimple_call (definition))
    return false;
  std::string callee = library_name (gimple_call_fndecl (definition));
  return callee == "dlsym" || callee == "dlvsym";
}

/* If STMT stores a word of no type to a slot, or a function's address to
   memory of no known type, loosen that.  */
void
mark_punned_store (gassign *stmt)
{
  tree target = gimple_assign_lhs (stmt);
  if (TREE_CODE (target) == MEM_REF && !folded_copy_p (target)
      && untyped_word_p (TREE_TYPE (target))
      && !ops_pointer_p (TREE_TYPE (target))
      && (function_address_p (gimple_assign_rhs1 (stmt))
	  || pointer_slot_at_p (pointee_of (TREE_OPERAND (target, 0)),
				int_cst_value (TREE_OPERAND (target, 1)))))
    loosen_object (stmt, target, any_function_type ());
}

/* If REFERENCE, in STMT, takes a slot for another kind of function pointer,
   loosen it.  */
void
mark_retyped_access (gassign *stmt, tree reference)
{
  if (TREE_CODE (reference) != MEM_REF
      || !function_pointer_type_p (TREE_TYPE (reference)))
    return;
  uint32_t declared = function_slot_under (reference) & CCFI_TYPE_MASK;
  uint32_t used = callback_access (TREE_TYPE (reference), {}) & CCFI_TYPE_MASK;
  if (declared != CCFI_ANY_TYPE && used != CCFI_ANY_TYPE && declared != used)
    loosen_object (stmt, reference, any_function_type (), CCFI_LOOSE_STICKY);
}

/* Whether STMT calls an atomic built-in that may write through its pointer
   arguments.  The sized loads only read.  */
bool
atomic_write_p (gcall *stmt)
{
  tree callee = gimple_call_fndecl (stmt);
  if (!callee || !fndecl_built_in_p (callee, BUILT_IN_NORMAL))
    return false;
  const char *name = IDENTIFIER_POINTER (DECL_NAME (callee));
  return (startswith (name, "__atomic_") || startswith (name, "__sync_"))
	 && !startswith (name, "__atomic_load_");
}

/* Whether CALLEE, which is some other package's, is handed a slot to fill in
   through a parameter of TYPE.  */
bool
out_parameter_p (tree callee, tree type)
{
  return callee && POINTER_TYPE_P (type) && callback_type_p (TREE_TYPE (type))
	 && !TYPE_READONLY (TREE_TYPE (type)) && DECL_EXTERNAL (callee)
	 && !DECL_STRUCT_FUNCTION (callee) && installed_p (callee);
}

/* Whether STMT has the shape of look_up ("name", (void **) &slot), with
   ARGUMENT for the slot.  Where its TYPE is void *, the cast has left no
   trace.  */
bool
lookup_by_name_p (gcall *stmt, tree argument, tree type)
{
  tree callee = gimple_call_fndecl (stmt);
  if ((callee && fndecl_built_in_p (callee)) || !POINTER_TYPE_P (type)
      || TREE_TYPE (type) != void_type_node
      || !function_pointer_type_p (pointee_of (argument)))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    if (string_literal_p (gimple_call_arg (stmt, i)))
      return true;
  return false;
}

void
mark_arguments (gcall *stmt)
{
  tree signature = gimple_call_fntype (stmt);
  tree parameters = signature ? TYPE_ARG_TYPES (signature) : NULL_TREE;
  bool atomic = atomic_write_p (stmt);
  for (unsigned i = 0; i < gimple_call_num_args (stmt) && parameters;
       i++, parameters = TREE_CHAIN (parameters))
    {
      tree argument = gimple_call_arg (stmt, i);
      tree type = TREE_VALUE (parameters);
      if (!POINTER_TYPE_P (TREE_TYPE (argument)))
	continue;
      /* std::atomic loads into bytes that it has cast to the value's type.  */
      if (atomic && !declares_slots_p (pointee_of (argument)))
	loosen_before (stmt, argument,
		       layout_of (TREE_TYPE (TREE_TYPE (argument))));
      else if (atomic || lookup_by_name_p (stmt, argument, type))
	loosen_before (stmt, argument, layout_of (pointee_of (argument)));
      else if (out_parameter_p (gimple_call_fndecl (stmt), type))
	loosen_before (stmt, argument, layout_of (TREE_TYPE (type)));
      else
	mark_conversion (stmt, argument, type);
    }
}

void
mark_asm_outputs (gasm *stmt)
{
  /* An empty asm is only a barrier.  */
  if (!*gimple_asm_string (stmt))
    return;
  for (unsigned i = 0; i < gimple_asm_noutputs (stmt); i++)
    {
      tree output = TREE_VALUE (gimple_asm_output_op (stmt, i));
      loosen_object (stmt, output, TREE_TYPE (output));
    }
}

/* A load through the resulting pointer will not know about the union.  */
void
mark_union_addresses (gimple *stmt)
{
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    {
      tree operand = gimple_op (stmt, i);
      if (operand && TREE_CODE (operand) == ADDR_EXPR
	  && union_callback_p (TREE_OPERAND (operand, 0)))
	loosen_object (stmt, TREE_OPERAND (operand, 0), pointee_of (operand));
    }
}

} // namespace

bool
union_callback_p (tree reference)
{
  return TREE_CODE (reference) == COMPONENT_REF
	 && callback_type_p (TREE_TYPE (reference))
	 && TREE_CODE (TREE_TYPE (TREE_OPERAND (reference, 0))) == UNION_TYPE;
}

bool
drops_type_p (tree pointer_type, tree slot_type, uint32_t *stickiness)
{
  if (!POINTER_TYPE_P (pointer_type)
      || TYPE_READONLY (TREE_TYPE (pointer_type)))
    return false;
  tree seen_as = TREE_TYPE (pointer_type);
  tree element = strip_array_types (slot_type);
  *stickiness = function_pointer_type_p (seen_as) ? CCFI_LOOSE_STICKY : 0;
  if (function_pointer_type_p (element))
    return *stickiness ? type_hash (seen_as) != type_hash (element)
		       : untyped_word_p (seen_as);
  if (ops_pointer_p (element))
    return untyped_word_p (seen_as) && !ops_pointer_p (seen_as);

  /* A table of callbacks that is filled in as an array.  */
  return POINTER_TYPE_P (seen_as) && VOID_TYPE_P (TREE_TYPE (seen_as))
	 && pointer_slot_at_p (slot_type, 0);
}

bool
loosens_argument_p (gcall *stmt, unsigned index)
{
  tree argument = gimple_call_arg (stmt, index);
  tree type = parameter_type (stmt, index);
  uint32_t stickiness;
  return type && function_pointer_type_p (pointee_of (argument))
	 && (lookup_by_name_p (stmt, argument, type)
	     || out_parameter_p (gimple_call_fndecl (stmt), type)
	     || drops_type_p (type, pointee_of (argument), &stickiness));
}

void
mark_type_drops (gimple *stmt)
{
  mark_union_addresses (stmt);
  if (auto *call = dyn_cast<gcall *> (stmt))
    mark_arguments (call);
  else if (auto *text = dyn_cast<gasm *> (stmt))
    mark_asm_outputs (text);
  else if (auto *assignment = dyn_cast<gassign *> (stmt))
    {
      tree lhs = gimple_assign_lhs (assignment);
      tree rhs = gimple_assign_rhs1 (assignment);
      mark_punned_store (assignment);
      mark_retyped_access (assignment, lhs);
      mark_retyped_access (assignment, rhs);
      mark_conversion (stmt, rhs, TREE_TYPE (lhs));
    }
}

} // namespace ccfi
