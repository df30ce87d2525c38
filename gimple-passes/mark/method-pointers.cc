/* Marks for pointers to member functions.  One tag covers both of their
   words, the function and the adjustment of "this", but GIMPLE loads and
   stores the two apart.  Every use loads the function, so its check covers
   the adjustment too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

/* Return the method pointer of which REFERENCE is a word, or null.  */
tree
whole_of (tree reference)
{
  if (TREE_CODE (reference) != COMPONENT_REF)
    return NULL_TREE;
  tree whole = TREE_OPERAND (reference, 0);
  return method_pointer_type_p (TREE_TYPE (whole)) ? whole : NULL_TREE;
}

bool
function_word_p (tree word)
{
  return POINTER_TYPE_P (TREE_TYPE (word));
}

/* Return a reference to the word that WORD is not.  */
tree
other_word (tree word)
{
  tree whole = whole_of (word);
  tree field = TYPE_FIELDS (TREE_TYPE (whole));
  if (function_word_p (word))
    field = DECL_CHAIN (field);
  return build3 (COMPONENT_REF, TREE_TYPE (field), unshare_expr (whole), field,
		 NULL_TREE);
}

tree
access_for (tree whole)
{
  return access_argument (
      callback_access (TREE_TYPE (whole), context_of (whole)));
}

void
check_load (gassign *stmt)
{
  tree word = gimple_assign_rhs1 (stmt);
  tree whole = whole_of (word);
  auto check = [&] (builder &code, tree address, tree raw, tree result) {
    code.call (routine::load_method,
	       { address, raw, code.load (other_word (word)),
		 access_for (whole),
		 name_argument (holder_name (context_of (whole).holder)) },
	       result);
  };
  add_load_check (stmt, whole, check);
}

/* Return the store to the other word that goes with STMT, or null.  The front
   end stores the function first, with at most arithmetic before the rest.  */
gassign *
partner_of (gassign *stmt)
{
  tree word = gimple_assign_lhs (stmt);
  auto step = function_word_p (word) ? gsi_next_nondebug : gsi_prev_nondebug;
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  for (step (&at); !gsi_end_p (at); step (&at))
    {
      auto *next = dyn_cast<gassign *> (gsi_stmt (at));
      if (next && gimple_store_p (next))
	return operand_equal_p (gimple_assign_lhs (next), other_word (word))
		   ? next
		   : nullptr;
      if (!next && gimple_has_side_effects (gsi_stmt (at)))
	break;
    }
  return nullptr;
}

/* Sign at the later store of a pair.  After a clearing of the whole there is
   only one, and the other word is read back.  */
void
sign_store (gassign *stmt)
{
  tree word = gimple_assign_lhs (stmt);
  gassign *partner = partner_of (stmt);
  if (partner && function_word_p (word))
    return;

  builder code (stmt);
  tree own = gimple_assign_rhs1 (stmt);
  tree other
      = partner ? gimple_assign_rhs1 (partner) : code.load (other_word (word));
  bool function_p = function_word_p (word);
  code.call (routine::store_method,
	     { code.address_of (whole_of (word)), function_p ? own : other,
	       function_p ? other : own, access_for (whole_of (word)) });
  /* To the optimisers the mark has overwritten it.  */
  code.assign (other_word (word), other);
  code.insert_before (stmt);
}

} // namespace

bool
mark_method_pointer (gassign *stmt)
{
  bool store = gimple_store_p (stmt);
  tree word = store ? gimple_assign_lhs (stmt) : gimple_assign_rhs1 (stmt);
  if (!whole_of (word))
    return false;

  /* With no address there is only the loose check at the call.  */
  if (!addressable_p (word))
    return true;
  if (store)
    sign_store (stmt);
  else if (function_word_p (word) && checks_tags_p (CCFI_PROTECT_FPTR))
    check_load (stmt);
  return true;
}

} // namespace ccfi
