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

/* Whether VALUE, which is born fresh, owes that to a tag.  The loose check is
   as good later, and cheaper.  */
bool
bound_p (tree value, int depth = 8)
{
  if (TREE_CODE (value) != SSA_NAME || depth == 0)
    return true;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (auto *choice = dyn_cast<gphi *> (definition))
    {
      for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
	if (bound_p (gimple_phi_arg_def (choice, i), depth / 2))
	  return true;
      return false;
    }
  tree *source = trusted_operand (definition);
  return source ? bound_p (*source, depth - 1)
		: routine_called_by (definition) != routine::callable;
}

} // namespace

/* Return VALUE, or what it is a copy of, if that is fresh where it is defined.
   An entry of a vtable whose pointer has waited too is made so.  */
tree
seals::sealable_source (tree value)
{
  if (TREE_CODE (value) != SSA_NAME || !POINTER_TYPE_P (TREE_TYPE (value)))
    return NULL_TREE;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (born_fresh_p (value))
    return bound_p (value) && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value)
	       ? value
	       : NULL_TREE;

  tree *source = trusted_operand (definition);
  if (!source)
    return NULL_TREE;
  if (!gimple_assign_load_p (definition)
      && gimple_assign_rhs_code (definition) != POINTER_PLUS_EXPR)
    return sealable_source (*source);

  builder code (definition);
  tree fresh = refresh (code, *source, definition);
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
seals::refresh (builder &code, tree value, gimple *user)
{
  tree source = sealable_source (value);
  if (!source)
    return NULL_TREE;
  if (user && fresh_p (value, user))
    return value;
  return code.call_for (TREE_TYPE (value), routine::unseal,
			{ site_of (source), value, tag_of (source) });
}

} // namespace ccfi
