/* Which memory holds a pointer to protect, and how strictly to check it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/slots.h"

#include "gimple-passes/data/requests.h"
#include "gimple-passes/mark/layout.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/attributes.h"
#include "plugin/exemptions.h"
#include "plugin/hashes.h"
#include "plugin/names.h"
#include "plugin/policy.h"
#include "plugin/source-files.h"

namespace ccfi
{
namespace
{

/* Whether the ignorelist names TYPE's slots of PROTECTION.  */
bool
listed_type_p (tree type, ccfi_protection protection)
{
  return exemptions_of_type (type).any () & protection;
}

/* Return what it says of FIELD, which was reached by way of OUTER.  */
exemptions
exemptions_by_way_of (tree field, tree outer)
{
  bool anonymous = outer && TREE_CODE (outer) == FIELD_DECL
		   && !DECL_NAME (outer) && !DECL_ARTIFICIAL (outer);
  return exemptions_of_field (field, DECL_CONTEXT (anonymous ? outer : field));
}

/* Whether the list, or an attribute, has made those of TYPE loose.  */
bool
loose_type_p (tree type, ccfi_protection protection)
{
  return listed_type_p (type, protection) || marked_loose_p (type);
}

bool
loosened_here_p (ccfi_protection protection)
{
  return current_function_decl
	 && (loosened_in (current_function_decl) & protection);
}

/* Whether RECORD is a GObject class or interface.  GLib copies those from
   parent to child, whoever declared them.  */
bool
gobject_class_p (tree record)
{
  while (TREE_CODE (record) == RECORD_TYPE && TYPE_FIELDS (record))
    {
      std::string name = type_name (record);
      if (name == "_GTypeClass" || name == "_GTypeInterface")
	return true;
      tree first = first_field (record);
      if (!first)
	break;
      record = TREE_TYPE (first);
    }
  return false;
}

} // namespace

bool
signal_handler_p (tree holder)
{
  return TREE_CODE (holder) == FIELD_DECL && DECL_NAME (holder)
	 && (id_equal (DECL_NAME (holder), "sa_handler")
	     || id_equal (DECL_NAME (holder), "sa_sigaction"))
	 && kind_of_file (holder) == file_kind::libc_header;
}

ccfi_slot_class
class_of (tree holder)
{
  if (!holder)
    return CCFI_CLASS_INSTALLED;
  bool field = TREE_CODE (holder) == FIELD_DECL;
  if (!field && !is_global_var (holder))
    return CCFI_CLASS_PRIVATE;
  file_kind file = kind_of_file (holder);
  if (file == file_kind::libc_header)
    return signal_handler_p (holder) ? CCFI_CLASS_PACKAGE : CCFI_CLASS_LOOSE;
  if (file == file_kind::installed_header)
    return CCFI_CLASS_INSTALLED;
  /* Wherever a variable was declared last, its linkage says who sees it.  */
  if (!field && DECL_EXTERNAL (holder))
    return CCFI_CLASS_INSTALLED;
  if (!field)
    return TREE_PUBLIC (holder) ? CCFI_CLASS_PACKAGE : CCFI_CLASS_PRIVATE;
  if (gobject_class_p (DECL_CONTEXT (holder)))
    return CCFI_CLASS_INSTALLED;
  return file == file_kind::source ? CCFI_CLASS_PRIVATE : CCFI_CLASS_PACKAGE;
}

bool
generic_function_p (tree type)
{
  tree function = TREE_TYPE (type);
  return VOID_TYPE_P (TREE_TYPE (function)) && prototype_p (function)
	 && VOID_TYPE_P (TREE_VALUE (TYPE_ARG_TYPES (function)));
}

bool
vtable_entry_type_p (tree type)
{
  if (!POINTER_TYPE_P (type))
    return false;
  tree name = identifier_of (TYPE_MAIN_VARIANT (type));
  return name && id_equal (name, "__vtbl_ptr_type");
}

bool
function_pointer_type_p (tree type)
{
  return POINTER_TYPE_P (type) && FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))
	 && !vtable_entry_type_p (type);
}

bool
method_pointer_type_p (tree type)
{
  tree field
      = TREE_CODE (type) == RECORD_TYPE ? TYPE_FIELDS (type) : NULL_TREE;
  return field && TREE_CODE (field) == FIELD_DECL && DECL_NAME (field)
	 && id_equal (DECL_NAME (field), "__pfn");
}

tree
completed (tree type)
{
  type = TYPE_MAIN_VARIANT (type);
  return RECORD_OR_UNION_TYPE_P (type) && !COMPLETE_TYPE_P (type)
		 && TYPE_CANONICAL (type)
	     ? TYPE_MAIN_VARIANT (TYPE_CANONICAL (type))
	     : type;
}

bool
untyped_word_p (tree type)
{
  if (POINTER_TYPE_P (type))
    return !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type));
  return TREE_CODE (type) == INTEGER_TYPE
	 && TYPE_PRECISION (type) == POINTER_SIZE;
}

bool
installed_p (tree decl)
{
  file_kind file = kind_of_file (decl);
  return file == file_kind::installed_header || file == file_kind::libc_header;
}

bool
fixed_field_p (tree field)
{
  auto constant_p = [] (tree size) { return !size || TREE_CONSTANT (size); };
  return constant_p (DECL_FIELD_OFFSET (field))
	 && constant_p (DECL_SIZE_UNIT (field));
}

slot_context
slot_context::in_field (tree field) const
{
  /* libgomp copies the records that OpenMP makes for shared variables, and GCC
     an argument of variable size.  The callee knows only its fixed fields.  */
  tree record = DECL_CONTEXT (field);
  tree name = identifier_of (record);
  exemptions entry = exemptions_by_way_of (field, holder);
  slot_context inner = of_type (record);
  inner.holder = field;
  inner.listed |= entry.any () & CCFI_PROTECT_FPTR;
  inner.ops_listed |= entry.any () & CCFI_PROTECT_OPS;
  bool overlaid = TREE_CODE (record) != RECORD_TYPE;
  inner.loose |= inner.listed || (overlaid && !variant_p (field))
		 || signal_handler_p (field) || DECL_PACKED (field)
		 || TREE_THIS_VOLATILE (field) || marked_loose_p (field)
		 || !fixed_field_p (field)
		 || (name && startswith (IDENTIFIER_POINTER (name), ".omp"));
  inner.in_union |= overlaid;

  inner.bytewise |= inner.data && overlaid;
  bool spared = entry.any () || marked_loose_p (field);
  inner.data
      = protected_p (field, (inner.data && !spared) || entry.protected_data);
  inner.bytewise
      = inner.data && (inner.bytewise || TYPE_REVERSE_STORAGE_ORDER (record));
  return inner.of_type (TREE_TYPE (field));
}

slot_context
slot_context::of_type (tree type) const
{
  exemptions entry = exemptions_of_type (type);
  slot_context result = *this;
  result.listed |= entry.any () & CCFI_PROTECT_FPTR;
  result.ops_listed |= entry.any () & CCFI_PROTECT_OPS;
  result.loose |= result.listed || marked_loose_p (type)
		  || TYPE_VOLATILE (type) || TYPE_ATOMIC (type);
  result.data |= protected_type_p (type);
  return result;
}

slot_context
context_of (tree reference)
{
  slot_context context;
  if (handled_component_p (reference))
    context = context_of (TREE_OPERAND (reference, 0));
  else if (DECL_P (reference))
    {
      exemptions entry = exemptions_of_variable (reference);
      context.holder = reference;
      context.listed = entry.any () & CCFI_PROTECT_FPTR;
      context.ops_listed = entry.any () & CCFI_PROTECT_OPS;
      context.loose = context.listed || marked_loose_p (reference);
      context.in_variable = true;
      context.data = protected_p (reference, entry.protected_data);
    }

  context.bytewise
      |= context.data && TREE_CODE (reference) == VIEW_CONVERT_EXPR;
  /* GCC merges constants of different types.  */
  context.loose |= TREE_THIS_VOLATILE (reference)
		   || TREE_CODE (reference) == VIEW_CONVERT_EXPR
		   || TREE_CODE (reference) == BIT_FIELD_REF
		   || (VAR_P (reference) && DECL_IN_CONSTANT_POOL (reference));
  if (TREE_CODE (reference) == COMPONENT_REF)
    return context.in_field (TREE_OPERAND (reference, 1));
  return context.of_type (TREE_TYPE (reference));
}

uint32_t
callback_access (tree type, slot_context context)
{
  ccfi_slot_class declared = class_of (context.holder);
  ccfi_slot_class slot_class
      = context.of_type (type).loose || loosened_here_p (CCFI_PROTECT_FPTR)
	    ? CCFI_CLASS_LOOSE
	    : declared;
  uint32_t bare = context.holder ? 0 : CCFI_ACCESS_BARE;
  if (method_pointer_type_p (type))
    return ccfi_access (CCFI_DOMAIN_METHOD, slot_class, 0) | bare;

  bool any_type = generic_function_p (type)
		  && (!context.holder
		      || (TREE_CODE (context.holder) == FIELD_DECL
			  && declared == CCFI_CLASS_INSTALLED));
  return ccfi_access (CCFI_DOMAIN_FUNCTION, slot_class,
		      any_type ? uint32_t{ CCFI_ANY_TYPE } : type_hash (type))
	 | bare;
}

uint32_t
slot_key (tree holder, tree type)
{
  if (holder)
    return ccfi_node (CCFI_NODE_SLOT,
		      ccfi_name_hash (signal_handler_p (holder)
					  ? handler_slot_name
					  : holder_name (holder).c_str ()));
  return ccfi_node (CCFI_NODE_BARE,
		    callback_type_p (type)
			? callback_access (type, {}) & CCFI_TYPE_MASK
			: 0);
}

std::string
vtable_name (tree class_type)
{
  tree binfo = class_type ? TYPE_BINFO (completed (class_type)) : NULL_TREE;
  tree table = binfo ? BINFO_VTABLE (binfo) : NULL_TREE;
  while (table && !VAR_P (table))
    table = EXPR_P (table) ? TREE_OPERAND (table, 0) : NULL_TREE;
  return table ? IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (table)) : "";
}

tree
first_vptr_field (tree class_type)
{
  if (!class_type || TREE_CODE (class_type) != RECORD_TYPE)
    return NULL_TREE;
  /* Bases are artificial fields, and members are not.  */
  for (tree field = TYPE_FIELDS (completed (class_type)); field;
       field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL && DECL_ARTIFICIAL (field)
	&& integer_zerop (byte_position (field)))
      if (tree found = DECL_VIRTUAL_P (field)
			   ? field
			   : first_vptr_field (TREE_TYPE (field)))
	return found;
  return NULL_TREE;
}

uint32_t
vptr_access (tree field, tree class_type)
{
  bool loose
      = loosened_here_p (CCFI_PROTECT_VPTR)
	|| (field && loose_type_p (DECL_CONTEXT (field), CCFI_PROTECT_VPTR))
	|| (class_type && loose_type_p (class_type, CCFI_PROTECT_VPTR));
  return ccfi_access (CCFI_DOMAIN_VTABLE,
		      loose ? CCFI_CLASS_LOOSE : class_of (field), 0);
}

uint32_t
ops_access (tree type, slot_context context)
{
  /* Programs pun a data pointer too freely for a bare one to be checked.  */
  bool named = context.holder
	       && (TREE_CODE (context.holder) == FIELD_DECL
		   || is_global_var (context.holder));
  context = context.of_type (type);
  bool bound = named && !link_p (context.holder) && table_pointer_p (type)
	       && !context.loose && !context.ops_listed && !context.in_union
	       && !loosened_here_p (CCFI_PROTECT_OPS);
  return ccfi_access (CCFI_DOMAIN_OPS,
		      bound ? class_of (context.holder) : CCFI_CLASS_LOOSE, 0)
	 | CCFI_ACCESS_VERIFIED;
}

static uint32_t
sized_data_access (HOST_WIDE_INT size, slot_context context)
{
  bool signed_from_start
      = context.in_variable && (!context.in_union || context.bytewise);
  return ccfi_access (CCFI_DOMAIN_DATA, CCFI_CLASS_PRIVATE, size)
	 | (signed_from_start ? CCFI_ACCESS_NAMED : 0);
}

uint32_t
data_access (tree type, slot_context context)
{
  bool scalar = INTEGRAL_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (type)
		|| POINTER_TYPE_P (type);
  bool bit_field = context.holder && TREE_CODE (context.holder) == FIELD_DECL
		   && DECL_BIT_FIELD (context.holder);
  return context.data && !context.bytewise && scalar && !bit_field
		 && int_size_in_bytes (type) <= UNITS_PER_WORD
	     ? sized_data_access (int_size_in_bytes (type), context)
	     : 0;
}

uint32_t
data_byte_access (slot_context context)
{
  return sized_data_access (1, context);
}

tree
bound_handler_of (tree action)
{
  /* Unless only ISO C is asked for, the handler is in a union.  */
  tree field
      = TREE_CODE (action) == RECORD_TYPE ? first_field (action) : NULL_TREE;
  if (field && TREE_CODE (TREE_TYPE (field)) == UNION_TYPE)
    field = first_field (TREE_TYPE (field));
  return field && signal_handler_p (field)
		 && !loosened_here_p (CCFI_PROTECT_FPTR)
		 && !(exemptions_of_field (field, action).any ()
		      & CCFI_PROTECT_FPTR)
		 && !loose_type_p (action, CCFI_PROTECT_FPTR)
	     ? field
	     : NULL_TREE;
}

bool
folded_copy_p (tree reference)
{
  if (TREE_CODE (reference) != MEM_REF)
    return false;
  tree alias_type = TREE_TYPE (TREE_OPERAND (reference, 1));
  return TYPE_REF_CAN_ALIAS_ALL (alias_type)
	 && TREE_TYPE (alias_type) == char_type_node;
}

bool
addressable_p (tree reference)
{
  tree base = get_base_address (reference);
  return base && ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base)))
	 && (TREE_CODE (base) == MEM_REF
	     || (DECL_P (base) && !is_gimple_reg (base)
		 && !(VAR_P (base) && DECL_HARD_REGISTER (base))));
}

bool
hands_over_callbacks_p (location_t location, tree type, tree callee)
{
  if (!(protections_at (location) & CCFI_PROTECT_FPTR)
      || !FUNC_OR_METHOD_TYPE_P (type) || (pinned_p () && guarded_p (callee))
      || (callee && !DECL_EXTERNAL (callee) && signs_pointers_p (callee)))
    return false;
  for (tree list = TYPE_ARG_TYPES (type); list; list = TREE_CHAIN (list))
    if (function_pointer_type_p (TREE_VALUE (list)))
      return true;
  return false;
}

} // namespace ccfi
