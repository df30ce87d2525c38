/* A checked pointer that waits across a call may be on the stack meanwhile.
   Its slot cannot be asked again, since the call may change or free that.  So
   the pointer takes a tag along, which is good for this one place in the code.

     before:  f = __ccfi_load_function (...);
	      n = g ();
	      f (n);

     after:   f = __ccfi_load_function (...);
	      tag = __ccfi_seal (site, f);
	      n = g ();
	      __ccfi_unseal (site, f, tag) (n);

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/seals.h"

#include "gimple-passes/optimize/freshness.h"
#include "plugin/policy.h"

namespace ccfi
{
namespace
{

tree
site_of (tree value)
{
  return size_argument (crc32_string (
      SSA_NAME_VERSION (value),
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (current_function_decl))));
}

/* Whether VALUE may owe its place to a tag, or be a choice of constants.  For
   any other, the loose check is as good later, and cheaper.  */
bool
bound_p (tree value)
{
  const size_t most_names = 32;
  hash_set<tree> seen;
  bool only_constants = true;
  for (std::vector<tree> pending = { value }; !pending.empty ();)
    {
      tree name = pending.back ();
      pending.pop_back ();
      if (TREE_CODE (name) != SSA_NAME || seen.add (name))
	continue;
      if (seen.elements () > most_names)
	return false;
      gimple *definition = SSA_NAME_DEF_STMT (name);
      routine which = routine_called_by (definition);
      if (check_p (which) && which != routine::callable)
	return true;
      if (auto *choice = dyn_cast<gphi *> (definition))
	for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
	  pending.push_back (gimple_phi_arg_def (choice, i));
      else if (tree *source = trusted_operand (definition))
	pending.push_back (*source);
      else
	only_constants = false;
    }
  return only_constants;
}

} // namespace

/* Return a twin of CHOICE whose every way in is fresh.  */
tree
seals::fresh_choice (gphi *choice, loose_type type)
{
  if (auto known = m_choices.find ({ choice, type });
      known != m_choices.end ())
    return known->second;
  basic_block bb = gimple_bb (choice);
  tree result = make_ssa_name (TREE_TYPE (gimple_phi_result (choice)));
  gphi *twin = create_phi_node (result, bb);
  /* A loop leads back here, and splitting an edge copies its arguments.  */
  m_choices[{ choice, type }] = result;
  for (edge path : bb->preds)
    add_phi_arg (twin, unshare_expr (PHI_ARG_DEF_FROM_EDGE (choice, path)),
		 path, UNKNOWN_LOCATION);

  for (unsigned i = 0; i < gimple_phi_num_args (twin); i++)
    {
      tree value = gimple_phi_arg_def (twin, i);
      if (fresh_on_p (value, gimple_phi_arg_edge (twin, i)))
	continue;
      builder code (DECL_SOURCE_LOCATION (current_function_decl));
      tree fresh = ssa_undefined_value_p (value, false)
		       ? build_zero_cst (TREE_TYPE (result))
		       : refresh (code, value, type);
      if (!fresh)
	fresh = type ? code.check_loosely (value, *type) : value;
      SET_PHI_ARG_DEF (twin, i, fresh);
      code.insert_on (gimple_phi_arg_edge (twin, i));
    }
  return result;
}

/* Return a name for VALUE that is fresh where it is defined, or null.  */
tree
seals::sealable_source (tree value, loose_type type)
{
  if (TREE_CODE (value) != SSA_NAME || !POINTER_TYPE_P (TREE_TYPE (value))
      || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value) || !bound_p (value))
    return NULL_TREE;
  if (born_fresh_p (value))
    return value;

  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (auto *choice = dyn_cast<gphi *> (definition))
    return bb_has_abnormal_pred (gimple_bb (choice))
		   || bb_has_eh_pred (gimple_bb (choice))
		   || !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (TREE_TYPE (value)))
	       ? NULL_TREE
	       : fresh_choice (choice, type);
  tree *source = trusted_operand (definition);
  if (!source)
    return NULL_TREE;
  if (!gimple_assign_load_p (definition)
      && gimple_assign_rhs_code (definition) != POINTER_PLUS_EXPR)
    return sealable_source (*source, type);

  /* It is an entry of a vtable whose pointer has waited too.  */
  builder code (definition);
  tree fresh = refresh (code, *source, CCFI_ANY_TYPE, definition);
  if (!fresh)
    return NULL_TREE;
  *source = fresh;
  update_stmt (definition);
  code.insert_before (definition);
  return value;
}

tree
seals::tag_of (tree value)
{
  if (tree *known = m_tags.get (value))
    return *known;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  builder code (definition);
  tree tag = code.call_for (size_type_node, routine::seal,
			    { site_of (value), value });
  if (is_a<gphi *> (definition))
    {
      gimple_stmt_iterator start = gsi_after_labels (gimple_bb (definition));
      gsi_insert_seq_before (&start, code.take (), GSI_SAME_STMT);
    }
  else
    code.insert_after (definition);
  m_tags.put (value, tag);
  return tag;
}

tree
seals::refresh (builder &code, tree value, loose_type type, gimple *user)
{
  tree source
      = fast_at (code.location ()) ? NULL_TREE : sealable_source (value, type);
  if (!source)
    return NULL_TREE;
  if (user && fresh_p (value, user))
    return value;
  return code.call_for (TREE_TYPE (value), routine::unseal,
			{ site_of (source), source, tag_of (source) });
}

} // namespace ccfi
