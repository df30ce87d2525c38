/* Which calls allocate, and how much.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/allocations.h"

#include "gimple-passes/evidence/evidence.h"

namespace ccfi
{

bool
whole_units_p (tree size, HOST_WIDE_INT unit, int depth)
{
  STRIP_NOPS (size);
  if (TREE_CODE (size) == MULT_EXPR)
    return whole_units_p (TREE_OPERAND (size, 0), unit, depth)
	   || whole_units_p (TREE_OPERAND (size, 1), unit, depth);
  if (tree_fits_uhwi_p (size))
    return unit > 0 && tree_to_uhwi (size) && tree_to_uhwi (size) % unit == 0;
  gimple *definition = TREE_CODE (size) == SSA_NAME && depth
			   ? SSA_NAME_DEF_STMT (size)
			   : nullptr;
  /* An array's new asks for too much if its size overflows.  */
  if (auto *choice = safe_dyn_cast<gphi *> (definition))
    return gimple_phi_num_args (choice) <= 2
	   && whole_units_p (gimple_phi_arg_def (choice, 0), unit, depth - 1);
  if (!definition || !is_gimple_assign (definition))
    return false;
  tree_code code = gimple_assign_rhs_code (definition);
  tree first = gimple_assign_rhs1 (definition);
  if (code == LSHIFT_EXPR)
    return whole_units_p (first, unit, depth - 1);
  if (code == MULT_EXPR)
    return whole_units_p (first, unit, depth - 1)
	   || whole_units_p (gimple_assign_rhs2 (definition), unit, depth - 1);
  return (code == SSA_NAME || code == INTEGER_CST
	  || CONVERT_EXPR_CODE_P (code))
	 && whole_units_p (first, unit, depth - 1);
}

bool
single_p (tree size, HOST_WIDE_INT unit, int depth)
{
  if (tree_fits_shwi_p (size))
    return tree_to_shwi (size) < 2 * unit;
  gimple *definition = TREE_CODE (size) == SSA_NAME && depth
			   ? SSA_NAME_DEF_STMT (size)
			   : nullptr;
  if (!definition || !is_gimple_assign (definition))
    return false;
  tree first = gimple_assign_rhs1 (definition);
  if (gimple_assign_rhs_code (definition) == PLUS_EXPR)
    return !whole_units_p (first, unit)
	   && single_p (gimple_assign_rhs2 (definition), unit, depth - 1);
  return (gimple_assign_single_p (definition)
	  || gimple_assign_cast_p (definition))
	 && single_p (first, unit, depth - 1);
}

tree
allocation::size (HOST_WIDE_INT unit) const
{
  std::vector<tree> factors;
  auto add = [&] (unsigned index) {
    if (index < gimple_call_num_args (m_call)
	&& INTEGRAL_TYPE_P (TREE_TYPE (gimple_call_arg (m_call, index))))
      factors.push_back (gimple_call_arg (m_call, index));
  };
  if (tree sizes = lookup_attribute (
	  "alloc_size", TYPE_ATTRIBUTES (gimple_call_fntype (m_call))))
    for (tree each = TREE_VALUE (sizes); each; each = TREE_CHAIN (each))
      add (tree_to_uhwi (TREE_VALUE (each)) - 1);
  else if (m_callee
	   && (DECL_IS_OPERATOR_NEW_P (m_callee)
	       || placement_of (gimple_call_lhs (m_call))
	       || gimple_call_flags (m_call) & ECF_MAY_BE_ALLOCA))
    add (0);
  else if (m_name.find ("alloc") != std::string::npos
	   || gimple_call_flags (m_call) & ECF_MALLOC)
    {
      for (unsigned i = 0; i < gimple_call_num_args (m_call); i++)
	add (i);
      /* With no attribute, the sizeof must show which number is the size.  */
      auto sized_p = [unit] (tree each) { return whole_units_p (each, unit); };
      bool product = factors.size () == 2
		     && m_name.find ("calloc") != std::string::npos;
      if (std::none_of (factors.begin (), factors.end (), sized_p)
	  || (factors.size () > 1 && !product))
	return NULL_TREE;
    }

  /* As in calloc (1, size).  */
  if (factors.size () == 2
      && (integer_onep (factors[0]) || integer_onep (factors[1])))
    return factors[integer_onep (factors[0])];
  if (factors.size () != 2)
    return factors.empty () ? NULL_TREE : factors[0];
  return build2 (MULT_EXPR, size_type_node,
		 fold_convert (size_type_node, factors[0]),
		 fold_convert (size_type_node, factors[1]));
}

bool
allocation::given_p (tree type) const
{
  for (unsigned i = 0; i < gimple_call_num_args (m_call); i++)
    if (tree argument = gimple_call_arg (m_call, i);
	POINTER_TYPE_P (TREE_TYPE (argument))
	&& completed (element_at (origin_of (argument))) == completed (type))
      return true;
  return false;
}

tree
size_after_cookie (gimple *stmt)
{
  tree block = origin_of (gimple_assign_rhs1 (stmt));
  gimple *call
      = TREE_CODE (block) == SSA_NAME ? SSA_NAME_DEF_STMT (block) : nullptr;
  tree callee
      = call && is_gimple_call (call) ? gimple_call_fndecl (call) : NULL_TREE;
  return callee && DECL_IS_OPERATOR_NEW_P (callee)
		 && startswith (library_name (callee).c_str (), "_Zna")
	     ? fold_build2 (
		   MINUS_EXPR, size_type_node,
		   fold_convert (size_type_node, gimple_call_arg (call, 0)),
		   fold_convert (size_type_node, gimple_assign_rhs2 (stmt)))
	     : NULL_TREE;
}

} // namespace ccfi
