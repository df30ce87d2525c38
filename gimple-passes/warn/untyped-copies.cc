/* The analyser's search for copies that the runtime cannot follow.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/warn/untyped-copies.h"

#include "gimple-passes/mark/type-memo.h"

#include "cfgloop.h"

namespace ccfi
{
namespace
{

/* The analysis of one function.  It has no SSA form yet, so the flow of values
   is followed with no regard to order.  */
class function_analysis
{
public:
  explicit function_analysis (function *fn);

  /* Warn of copies that the runtime cannot follow, and return the first.  */
  location_t find_untyped_copies ();

private:
  /* Return the void * parameter, or the pointer to callbacks, that the address
     VALUE derives from, or null.  */
  tree
  source_of (tree value)
  {
    if (TREE_CODE (value) == ADDR_EXPR
	&& bound_callback_in (element_at (value)))
      return value;
    tree *source = m_sources.get (value);
    return source ? *source : NULL_TREE;
  }

  tree source_of_raw_memory (tree reference);
  bool copies_by_hand_p (gassign *stmt);
  bool shuffles_records_p (gcall *stmt);

  function *m_function;
  hash_map<tree, tree> m_sources;
  /* The values that were loaded from such memory as bytes or words.  */
  hash_set<tree> m_raw_values;
};

function_analysis::function_analysis (function *fn) : m_function (fn)
{
  for (tree parameter = DECL_ARGUMENTS (fn->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    if (POINTER_TYPE_P (TREE_TYPE (parameter))
	&& (VOID_TYPE_P (element_at (parameter))
	    || bound_callback_in (element_at (parameter))))
      m_sources.put (parameter, parameter);

  for (bool changed = true; changed;)
    {
      changed = false;
      for_each_statement (fn, [&] (gimple *stmt) {
	if (!is_gimple_assign (stmt)
	    || !is_gimple_reg (gimple_assign_lhs (stmt)))
	  return;
	tree lhs = gimple_assign_lhs (stmt);
	tree rhs = gimple_assign_rhs1 (stmt);
	bool copy
	    = gimple_assign_single_p (stmt) || gimple_assign_cast_p (stmt);
	if (source_of_raw_memory (rhs)
	    || (copy && m_raw_values.contains (rhs)))
	  changed |= !m_raw_values.add (lhs);
	tree source = source_of (rhs);
	if (source && POINTER_TYPE_P (TREE_TYPE (lhs)) && !m_sources.get (lhs))
	  {
	    m_sources.put (lhs, source);
	    changed = true;
	  }
      });
    }
}

tree
function_analysis::source_of_raw_memory (tree reference)
{
  return TREE_CODE (reference) == MEM_REF && !folded_copy_p (reference)
		 && (INTEGRAL_TYPE_P (TREE_TYPE (reference))
		     || untyped_word_p (TREE_TYPE (reference)))
	     ? source_of (TREE_OPERAND (reference, 0))
	     : NULL_TREE;
}

bool
function_analysis::copies_by_hand_p (gassign *stmt)
{
  const class loop *around = gimple_bb (stmt)->loop_father;
  return around && loop_outer (around)
	 && m_raw_values.contains (gimple_assign_rhs1 (stmt))
	 && source_of_raw_memory (gimple_assign_lhs (stmt));
}

/* Whether STMT is a memcpy, in a loop, within one array of unknown type.  */
bool
function_analysis::shuffles_records_p (gcall *stmt)
{
  const class loop *around = gimple_bb (stmt)->loop_father;
  if (routine_called_by (stmt) != routine::copy || !around
      || !loop_outer (around))
    return false;
  tree source = source_of (gimple_call_arg (stmt, 0));
  return source && VOID_TYPE_P (element_at (source))
	 && source == source_of (gimple_call_arg (stmt, 1));
}

location_t
function_analysis::find_untyped_copies ()
{
  location_t by_hand = UNKNOWN_LOCATION;
  location_t shuffle = UNKNOWN_LOCATION;
  for_each_statement (m_function, [&] (gimple *stmt) {
    if (!by_hand && is_gimple_assign (stmt)
	&& copies_by_hand_p (as_a<gassign *> (stmt)))
      by_hand = gimple_location (stmt);
    else if (!shuffle && is_gimple_call (stmt)
	     && shuffles_records_p (as_a<gcall *> (stmt)))
      shuffle = gimple_location (stmt);
  });

  auto_diagnostic_group group;
  if (by_hand
      && warning_at (by_hand, 0,
		     "ccfi cannot follow this loop, which copies memory of "
		     "unknown type by hand"))
    inform (
	by_hand,
	"a callback that it moves is no longer valid; %<memcpy%> is followed");
  if (!by_hand && shuffle
      && warning_at (
	  shuffle, 0,
	  "ccfi sees no types in this hand-written sort or shuffle"))
    inform (shuffle, "it is followed only under %<copies=all%>, and only if "
		     "each callback is copied in one piece");
  return by_hand;
}

} // namespace

tree
bound_callback_in (tree type, slot_context context)
{
  type = strip_array_types (type);
  static type_memo<tree> memo;
  if (TREE_CODE (type) != RECORD_TYPE)
    return NULL_TREE;
  return memo.get (type, [&] {
    tree found = NULL_TREE;
    any_field_p (type, [&] (tree field) {
      slot_context inner = context.in_field (field);
      tree member = strip_array_types (TREE_TYPE (field));
      if (!inner.loose)
	found = DECL_VIRTUAL_P (field) || callback_type_p (member)
		    ? field
		    : bound_callback_in (member, inner);
      return found;
    });
    return found;
  });
}

location_t
find_untyped_copies (function *fn)
{
  return function_analysis (fn).find_untyped_copies ();
}

} // namespace ccfi
