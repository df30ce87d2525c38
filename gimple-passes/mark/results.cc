/* Building a large result where the caller wants it.

     before:  r.run = f;            after:  <retval>.run = f;
	      <retval> = r;                 return <retval>;
	      return <retval>;

   This is what "nrv" does much later, to a variable whose address is not
   taken.  The C++ front end does it at once, in the cases that it sees.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/aggregates.h"
#include "gimple-passes/optimize/dead-marks.h"

namespace ccfi
{
namespace
{

bool
accesses_result_p (gimple *, tree base, tree, void *result)
{
  return get_base_address (base) == result;
}

/* Return the variable from which alone FN's RESULT is assigned, or null.  */
tree
only_source_of (function *fn, tree result)
{
  tree source = NULL_TREE;
  bool alone = true;
  for_each_statement (fn, [&] (gimple *stmt) {
    if (auto *exit = dyn_cast<greturn *> (stmt))
      alone &= !gimple_return_retval (exit)
	       || gimple_return_retval (exit) == result;
    else if (gimple_assign_single_p (stmt)
	     && gimple_assign_lhs (stmt) == result)
      {
	alone &= !source || source == gimple_assign_rhs1 (stmt);
	source = gimple_assign_rhs1 (stmt);
      }
    else if (walk_stmt_load_store_ops (stmt, result, accesses_result_p,
				       accesses_result_p))
      alone = false;
  });
  return alone && source && VAR_P (source) ? source : NULL_TREE;
}

/* Whether STMT copies VARIABLE to RESULT, or ends its life.  */
bool
needless_p (gimple *stmt, tree variable, tree result)
{
  return gimple_clobber_p (stmt)
	     ? get_base_address (gimple_assign_lhs (stmt)) == variable
	     : is_gimple_assign (stmt) && gimple_assign_lhs (stmt) == result;
}

tree
replace_by_result (tree *operand, int *, void *data)
{
  auto *walk = static_cast<walk_stmt_info *> (data);
  if (*operand == walk->info)
    {
      *operand = DECL_RESULT (current_function_decl);
      walk->changed = true;
    }
  return NULL_TREE;
}

} // namespace

void
build_result_in_place (function *fn)
{
  tree result = DECL_RESULT (fn->decl);
  tree type = TREE_TYPE (result);
  if (!optimize || !bulky_p (result) || !AGGREGATE_TYPE_P (type)
      || DECL_NAME (result) || TREE_ADDRESSABLE (result)
      || layout_of (type).empty_p ())
    return;
  tree variable = only_source_of (fn, result);
  if (!variable || !private_variable_p (variable)
      || context_of (variable).loose
      || DECL_ALIGN (variable) > DECL_ALIGN (result)
      || !useless_type_conversion_p (type, TREE_TYPE (variable)))
    return;

  std::vector<gimple *> needless;
  for_each_statement (fn, [&] (gimple *stmt) {
    if (needless_p (stmt, variable, result))
      {
	needless.push_back (stmt);
	return;
      }
    walk_stmt_info walk = {};
    walk.info = variable;
    walk_gimple_op (stmt, replace_by_result, &walk);
    if (walk.changed)
      update_stmt (stmt);
  });
  for (gimple *stmt : needless)
    remove_mark (stmt);

  /* Debuggers find it by its old name.  */
  TREE_READONLY (result) = 0;
  SET_DECL_VALUE_EXPR (variable, result);
  DECL_HAS_VALUE_EXPR_P (variable) = 1;
}

} // namespace ccfi
