/* Building marks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/builder.h"

#include "builtins.h"

namespace ccfi
{
namespace
{

/* Return the address of a constant that holds BYTES and a final null.  */
tree
constant_bytes (const std::string &bytes)
{
  return build_string_literal (bytes.size () + 1, bytes.c_str ());
}

/* Before SSA form, a name may have only one definition all the same.  */
tree
temporary (tree type)
{
  return make_ssa_name (TYPE_MAIN_VARIANT (type));
}

/* Send the exceptions of ADDED where those of STMT, which follows it, go.  */
void
share_handler (gimple *added, gimple *stmt)
{
  add_stmt_to_eh_lp (added, lookup_stmt_eh_lp (stmt));
  if (!stmt_can_throw_internal (cfun, added))
    return;
  basic_block bb = gimple_bb (added);
  split_block (bb, added);
  for (edge thrown : gimple_bb (stmt)->succs)
    if (thrown->flags & EDGE_EH)
      {
	edge path = make_edge (bb, thrown->dest, EDGE_EH);
	for (gphi_iterator at = gsi_start_phis (thrown->dest); !gsi_end_p (at);
	     gsi_next (&at))
	  add_phi_arg (at.phi (), PHI_ARG_DEF_FROM_EDGE (at.phi (), thrown),
		       path, UNKNOWN_LOCATION);
      }
  free_dominance_info (CDI_DOMINATORS);
}

/* These fault as a read or a write would, and change nothing.  */
const char trial_read[] = "cmp{b $0, (%0)| BYTE PTR [%0], 0}";
const char trial_write[] = "lock or{b $0, (%0)| BYTE PTR [%0], 0}";

/* If OBJECT may fault, run the instruction TRIAL on each of its pages.  */
void
touch_pages (builder &code, tree object, const char *trial)
{
  if (is_gimple_val (object) || !tree_could_trap_p (object))
    return;
  HOST_WIDE_INT unit = std::min<unsigned> (
      get_object_alignment (object) / BITS_PER_UNIT, CCFI_PAGE_SIZE);
  HOST_WIDE_INT last
      = ROUND_DOWN (int_size_in_bytes (TREE_TYPE (object)) - 1, unit);
  for (HOST_WIDE_INT at = 0; at < last + CCFI_PAGE_SIZE; at += CCFI_PAGE_SIZE)
    code.add (
	volatile_asm (trial, code.address_of (object, std::min (at, last))));
}

} // namespace

void
builder::add (gimple *stmt)
{
  /* A mark reads what the program copies, which need not be initialised.  */
  gimple_set_location (stmt, m_location);
  gimple_set_no_warning (stmt, true);
  gimple_seq_add_stmt_without_update (&m_statements, stmt);
  if (dump_file && routine_called_by (stmt) != routine::none)
    {
      fputs ("added: ", dump_file);
      print_gimple_stmt (dump_file, stmt, 0);
    }
}

tree
builder::value_of (tree expression)
{
  if (is_gimple_val (expression))
    return expression;
  gimple_seq statements = nullptr;
  tree value = force_gimple_operand (unshare_expr (expression), &statements,
				     true, NULL_TREE);
  annotate_all_with_location (statements, m_location);
  gimple_seq_add_seq_without_update (&m_statements, statements);
  return value;
}

tree
builder::advance (tree pointer, HOST_WIDE_INT offset)
{
  if (offset == 0)
    return unshare_expr (pointer);
  if (TREE_CODE (pointer) == ADDR_EXPR)
    return value_of (build_fold_addr_expr (
	fold_build2 (MEM_REF, char_type_node, unshare_expr (pointer),
		     build_int_cst (ptr_type_node, offset))));
  return value_of (fold_build_pointer_plus_hwi (pointer, offset));
}

tree
builder::address_of (tree reference, HOST_WIDE_INT offset)
{
  mark_addressable (reference);
  tree address = build_fold_addr_expr (unshare_expr (reference));
  STRIP_USELESS_TYPE_CONVERSION (address);
  return advance (value_of (address), offset);
}

tree
builder::load (tree reference)
{
  tree value = temporary (TREE_TYPE (reference));
  assign (value, reference);
  return value;
}

tree
builder::copy_of (tree value)
{
  return is_gimple_min_invariant (value) ? value : load (value);
}

void
builder::assign (tree target, tree source)
{
  add (gimple_build_assign (unshare_expr (target), unshare_expr (source)));
}

gcall *
builder::call (routine which, std::initializer_list<tree> arguments, tree lhs)
{
  auto_vec<tree> values;
  for (tree argument : arguments)
    values.safe_push (unshare_expr (argument));
  gcall *stmt = gimple_build_call_vec (routine_decl (which), values);
  gimple_call_set_lhs (stmt, lhs);
  gimple_call_set_nothrow (stmt, true);
  add (stmt);
  return stmt;
}

tree
builder::call_for (tree type, routine which,
		   std::initializer_list<tree> arguments)
{
  tree result = temporary (type);
  call (which, arguments, result);
  return result;
}

tree
builder::check_loosely (tree value, uint32_t type)
{
  return call_for (TREE_TYPE (value), routine::callable,
		   { value, access_argument (type) });
}

tree
builder::reveal (tree value)
{
  return call_for (TREE_TYPE (value), routine::reveal, { value });
}

void
builder::loosen (tree address, const layout &slots, uint32_t stickiness)
{
  std::vector<ccfi_run> runs;
  for (ccfi_run run : slots.typed)
    if (ccfi_domain_of (run.access) == CCFI_DOMAIN_FUNCTION
	|| ccfi_domain_of (run.access) == CCFI_DOMAIN_METHOD
	|| ccfi_domain_of (run.access) == CCFI_DOMAIN_OPS)
      {
	run.access
	    = ccfi_access (CCFI_DOMAIN_LOOSE, CCFI_CLASS_LOOSE, stickiness);
	runs.push_back (run);
      }
  if (!runs.empty ())
    call (routine::loosen,
	  { address, size_argument (slots.size), layout_argument (runs, "") });
}

void
builder::insert_before (gimple *stmt)
{
  std::vector<gimple *> trapping;
  if (cfun->can_throw_non_call_exceptions && lookup_stmt_eh_lp (stmt))
    for (gimple_stmt_iterator at = gsi_start (m_statements); !gsi_end_p (at);
	 gsi_next (&at))
      if (stmt_could_throw_p (cfun, gsi_stmt (at)))
	trapping.push_back (gsi_stmt (at));

  gimple_stmt_iterator position = gsi_for_stmt (stmt);
  gsi_insert_seq_before (&position, take (), GSI_SAME_STMT);
  for (gimple *added : trapping)
    share_handler (added, stmt);
}

void
builder::insert_at_store (gassign *store)
{
  if (m_statements && stmt_could_throw_p (cfun, store))
    {
      builder trial (store);
      touch_pages (trial, gimple_assign_rhs1 (store), trial_read);
      touch_pages (trial, gimple_assign_lhs (store), trial_write);
      trial.insert_before (store);
    }
  insert_before (store);
}

void
builder::insert_on (edge path)
{
  if (m_statements)
    gsi_insert_seq_on_edge_immediate (path, take ());
}

void
builder::insert_after (gimple *stmt)
{
  if (!stmt_ends_bb_p (stmt))
    {
      gimple_stmt_iterator position = gsi_for_stmt (stmt);
      gsi_insert_seq_after (&position, take (), GSI_SAME_STMT);
    }
  else if (edge onward = find_fallthru_edge (gimple_bb (stmt)->succs))
    insert_on (onward);
}

gasm *
volatile_asm (const char *text, tree input,
	      const std::vector<const char *> &clobbered, tree label)
{
  auto list_of = [] (const char *name) {
    return build_tree_list (NULL_TREE, build_string (strlen (name) + 1, name));
  };
  vec<tree, va_gc> *inputs = nullptr, *clobbers = nullptr, *labels = nullptr;
  if (input)
    vec_safe_push (inputs, build_tree_list (list_of ("r"), input));
  for (const char *name : clobbered)
    vec_safe_push (clobbers, list_of (name));
  if (label)
    vec_safe_push (labels, build_tree_list (NULL_TREE, label));
  gasm *stmt = gimple_build_asm_vec (text, inputs, nullptr, clobbers, labels);
  gimple_asm_set_volatile (stmt, true);
  return stmt;
}

tree
access_argument (uint32_t access)
{
  return build_int_cst (unsigned_type_node, access);
}

tree
name_argument (const std::string &name)
{
  return constant_bytes (name);
}

tree
size_argument (HOST_WIDE_INT size)
{
  return build_int_cst (size_type_node, size);
}

tree
layout_argument (const std::vector<ccfi_run> &runs, const std::string &name)
{
  std::string bytes (reinterpret_cast<const char *> (runs.data ()),
		     runs.size () * sizeof (ccfi_run));
  return constant_bytes (bytes + std::string (sizeof (ccfi_run), '\0') + name);
}

tree
word_in (builder &code, tree object, HOST_WIDE_INT offset, tree type)
{
  /* A variable need not become addressable for this.  */
  poly_int64 start;
  tree base = get_addr_base_and_unit_offset (object, &start);
  tree address;
  if (base && DECL_P (base))
    {
      address = build_fold_addr_expr (base);
      offset += start.to_constant ();
    }
  else
    address = code.address_of (object);

  unsigned alignment = get_object_alignment (object);
  if (alignment < TYPE_ALIGN (type) || offset % UNITS_PER_WORD)
    type = build_aligned_type (type, BITS_PER_UNIT);
  tree any_alias
      = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  tree word = fold_build2 (MEM_REF, type, address,
			   build_int_cst (any_alias, offset));
  suppress_warning (word);
  return word;
}

tree
any_function_type ()
{
  return TREE_TYPE (TREE_TYPE (routine_decl (routine::callable)));
}

split_address::split_address (tree address)
{
  for (;;)
    {
      address = origin_of (address);
      gimple *definition = TREE_CODE (address) == SSA_NAME
			       ? SSA_NAME_DEF_STMT (address)
			       : nullptr;
      poly_int64 step = 0;
      if (TREE_CODE (address) == ADDR_EXPR)
	{
	  tree object = get_addr_base_and_unit_offset (
	      TREE_OPERAND (address, 0), &step);
	  if (!object)
	    return;
	  offset += step.to_constant ();
	  if (TREE_CODE (object) != MEM_REF)
	    {
	      base = object;
	      return;
	    }
	  offset += int_cst_value (TREE_OPERAND (object, 1));
	  address = TREE_OPERAND (object, 0);
	}
      else if (definition && is_gimple_assign (definition)
	       && gimple_assign_rhs_code (definition) == POINTER_PLUS_EXPR
	       && TREE_CODE (gimple_assign_rhs2 (definition)) == INTEGER_CST)
	{
	  offset += int_cst_value (gimple_assign_rhs2 (definition));
	  address = gimple_assign_rhs1 (definition);
	}
      else
	{
	  base = address;
	  return;
	}
    }
}

tree
type_at (tree address)
{
  if (TREE_CODE (address) == ADDR_EXPR)
    return TREE_TYPE (TREE_OPERAND (address, 0));
  return POINTER_TYPE_P (TREE_TYPE (address)) ? TREE_TYPE (TREE_TYPE (address))
					      : void_type_node;
}

tree
element_at (tree address)
{
  return strip_array_types (type_at (address));
}

bool
string_literal_p (tree address)
{
  return TREE_CODE (address) == ADDR_EXPR
	 && TREE_CODE (get_base_address (TREE_OPERAND (address, 0)))
		== STRING_CST;
}

tree
parameter_type (const gcall *call, unsigned index)
{
  tree list = TYPE_ARG_TYPES (gimple_call_fntype (call));
  for (; list && index; index--)
    list = TREE_CHAIN (list);
  return list && !VOID_TYPE_P (TREE_VALUE (list)) ? TREE_VALUE (list)
						  : NULL_TREE;
}

std::vector<unsigned>
callback_arguments (const gcall *call)
{
  /* A definition in the old style has no prototype.  */
  tree callee = gimple_call_fndecl (call);
  tree parameter = TYPE_ARG_TYPES (gimple_call_fntype (call));
  if (!parameter && callee)
    parameter = DECL_ARGUMENTS (callee);

  std::vector<unsigned> indices;
  for (unsigned i = 0; parameter && i < gimple_call_num_args (call);
       i++, parameter = TREE_CHAIN (parameter))
    if (function_pointer_type_p (DECL_P (parameter) ? TREE_TYPE (parameter)
						    : TREE_VALUE (parameter))
	&& POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, i))))
      indices.push_back (i);
  return indices;
}

bool
null_test_p (const gimple *stmt)
{
  tree_code code = ERROR_MARK;
  tree other = NULL_TREE;
  if (auto *branch = dyn_cast<const gcond *> (stmt))
    {
      code = gimple_cond_code (branch);
      other = gimple_cond_rhs (branch);
    }
  else if (auto *assignment = dyn_cast<const gassign *> (stmt))
    {
      code = gimple_assign_rhs_code (assignment);
      other = gimple_assign_rhs2 (assignment);
    }
  /* No check refuses these, so no stub stands for one.  */
  const unsigned HOST_WIDE_INT small = 4096;
  return (code == EQ_EXPR || code == NE_EXPR)
	 && TREE_CODE (other) == INTEGER_CST
	 && TREE_INT_CST_LOW (other) + small < 2 * small;
}

tree
origin_of (tree value)
{
  while (TREE_CODE (value) == SSA_NAME)
    {
      auto *copy = safe_dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
      if (!copy || !POINTER_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (copy))))
	break;
      tree_code code = gimple_assign_rhs_code (copy);
      if (code != SSA_NAME && code != ADDR_EXPR && code != INTEGER_CST
	  && !CONVERT_EXPR_CODE_P (code))
	break;
      value = gimple_assign_rhs1 (copy);
    }
  return value;
}

std::string
library_name (tree fndecl)
{
  if (!fndecl || !TREE_PUBLIC (fndecl) || !DECL_NAME (fndecl))
    return "";
  const char *name = targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (fndecl)));
  /* glibc calls its own functions by hidden aliases.  */
  return name + (startswith (name, "__GI_") ? strlen ("__GI_") : 0);
}

} // namespace ccfi
