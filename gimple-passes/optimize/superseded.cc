/* A chain of inlined constructors signs one vtable pointer for each class, and
   a chain of destructors signs and drops it for each.

     before:  __ccfi_store (p, derived, ...);    after:  if (p->text)
	      if (p->text)                                 free (p->text);
		free (p->text);                          __ccfi_drop (p, 8);
	      __ccfi_store (p, base, ...);
	      __ccfi_drop (p, 8);
	      __ccfi_drop (p, 8);

   A base's destructor need not be inlined for that: it starts with a store.

   Another thread may be making virtual calls until the base's destructor stops
   it.  So a vtable pointer goes unsigned only if its store is dead too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/superseded.h"

#include "gimple-passes/mark/builder.h"

#include "tree-ssa-alias.h"

namespace ccfi
{
namespace
{

/* Return how many bytes MARK signs or drops, or 0.  */
HOST_WIDE_INT
extent_of (const gimple *mark)
{
  routine which = routine_called_by (mark);
  if (which == routine::store)
    return UNITS_PER_WORD;
  tree size = which == routine::drop ? gimple_call_arg (mark, 1) : NULL_TREE;
  return size && tree_fits_shwi_p (size) ? tree_to_shwi (size) : 0;
}

/* Return the program's own store that follows MARK, or null.  */
gimple *
store_after (gimple *mark)
{
  gimple_stmt_iterator at = gsi_for_stmt (mark);
  gsi_next_nondebug (&at);
  gimple *next = gsi_stmt (at);
  return routine_called_by (mark) == routine::store && next
		 && is_gimple_assign (next) && gimple_store_p (next)
		 && !gimple_clobber_p (next)
		 && POINTER_TYPE_P (TREE_TYPE (gimple_assign_lhs (next)))
		 && split_address (
			build_fold_addr_expr (gimple_assign_lhs (next)))
			== split_address (gimple_call_arg (mark, 0))
	     ? next
	     : nullptr;
}

/* Whether STMT calls a destructor that is sure to set the vtable pointer at
   the start of its object first.  GCC splits off parts that are not, a
   deleting one may leave all to a destroying operator delete, and Clang spares
   a final class the store.  */
bool
resets_vptr_p (const gimple *stmt)
{
  tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
  if (!callee || !DECL_CXX_DESTRUCTOR_P (callee)
      || TREE_CODE (TREE_TYPE (callee)) != METHOD_TYPE
      || symbol_name (callee).find ('.') != std::string::npos
      || symbol_name (callee).find ("D0Ev") != std::string::npos)
    return false;
  tree class_type = completed (TYPE_METHOD_BASETYPE (TREE_TYPE (callee)));
  return first_vptr_field (class_type) && !TYPE_FINAL_P (class_type);
}

/* Follows every path from one mark.  */
class search
{
public:
  explicit search (gimple *mark)
      : m_mark (mark), m_store (store_after (mark)),
	m_start (gimple_call_arg (mark, 0)), m_size (extent_of (mark))
  {
    ao_ref_init_from_ptr_and_size (&m_memory, gimple_call_arg (mark, 0),
				   size_argument (m_size));
  }

  /* Return the statements that are needless, if the mark is.  */
  std::vector<gimple *> run ();

private:
  bool supersedes_p (gimple *stmt);
  bool may_be_moved_store_p (gimple *stmt) const;
  bool may_look_p (gimple *stmt);
  bool superseded_from_p (gimple_stmt_iterator at);
  bool superseded_in_p (basic_block bb);

  gimple *m_mark;
  gimple *m_store;
  split_address m_start;
  HOST_WIDE_INT m_size;
  ao_ref m_memory;
  std::set<basic_block> m_entered;
  bool m_reaches_drop = false;

  /* Keeps the time linear in the function's size.  */
  int m_steps_left = 200;
};

std::vector<gimple *>
search::run ()
{
  gimple_stmt_iterator at = gsi_for_stmt (m_mark);
  gsi_next (&at);
  if (!m_start.base || !superseded_from_p (at))
    return {};
  if (!m_store)
    return { m_mark };
  /* GCC may not see that this store is dead, and a drop leaves its value.  */
  if (m_reaches_drop || stmt_could_throw_p (cfun, m_store))
    return {};
  return { m_mark, m_store };
}

bool
search::supersedes_p (gimple *stmt)
{
  if (m_store && DECL_CXX_DESTRUCTOR_P (current_function_decl)
      && resets_vptr_p (stmt)
      && split_address (gimple_call_arg (stmt, 0)) == m_start)
    return true;

  /* A store does less than a drop: it may leave a loose tag.  */
  HOST_WIDE_INT size = extent_of (stmt);
  if (!size
      || (routine_called_by (m_mark) == routine::drop
	  && routine_called_by (stmt) != routine::drop))
    return false;
  split_address start (gimple_call_arg (stmt, 0));
  bool covers = start.base == m_start.base && start.offset <= m_start.offset
		&& size - (m_start.offset - start.offset) >= m_size;
  m_reaches_drop |= covers && routine_called_by (stmt) == routine::drop;
  return covers;
}

/* The store of the mark may be gone, or only have been moved or merged.  */
bool
search::may_be_moved_store_p (gimple *stmt) const
{
  if (routine_called_by (m_mark) != routine::store || !gimple_store_p (stmt)
      || gimple_clobber_p (stmt))
    return false;
  tree target = gimple_assign_lhs (stmt);
  poly_int64 start, size, most;
  bool reversed;
  tree base
      = get_ref_base_and_extent (target, &start, &size, &most, &reversed);
  if (TREE_CODE (base) != MEM_REF && !DECL_P (base))
    return true;
  split_address place (build_fold_addr_expr (base));
  return place.base == m_start.base
	 && ranges_maybe_overlap_p (start + place.offset * BITS_PER_UNIT, most,
				    m_start.offset * BITS_PER_UNIT,
				    m_size * BITS_PER_UNIT);
}

/* Whether STMT may read the tags or the stored pointer, or wait for another
   thread that does.  */
bool
search::may_look_p (gimple *stmt)
{
  if (is_a<gasm *> (stmt) || stmt_can_throw_external (cfun, stmt)
      || (gimple_has_volatile_ops (stmt) && !gimple_clobber_p (stmt)))
    return true;
  if (is_gimple_call (stmt))
    return !extent_of (stmt)
	   && ref_maybe_used_by_stmt_p (stmt, &m_memory, false);
  if (!m_store)
    return is_gimple_assign (stmt) && may_be_moved_store_p (stmt);
  /* GCC would take the OBJ_TYPE_REF of a speculative call for memory.  */
  return gimple_assign_load_p (stmt)
	 && ref_maybe_used_by_stmt_p (stmt, gimple_assign_lhs (m_store));
}

bool
search::superseded_from_p (gimple_stmt_iterator at)
{
  basic_block bb = gsi_bb (at);
  for (; !gsi_end_p (at); gsi_next (&at))
    {
      gimple *stmt = gsi_stmt (at);
      if (is_gimple_debug (stmt))
	continue;
      if (stmt == m_mark || --m_steps_left < 0)
	return false;
      if (supersedes_p (stmt))
	return true;
      if (may_look_p (stmt))
	return false;
    }
  for (edge path : bb->succs)
    if (!superseded_in_p (path->dest))
      return false;
  return EDGE_COUNT (bb->succs) > 0;
}

bool
search::superseded_in_p (basic_block bb)
{
  /* In a loop's next round, the same name is another object's address.  */
  bool redefines = TREE_CODE (m_start.base) == SSA_NAME
		   && gimple_bb (SSA_NAME_DEF_STMT (m_start.base)) == bb;
  if (redefines || bb == EXIT_BLOCK_PTR_FOR_FN (cfun) || --m_steps_left < 0)
    return false;
  return !m_entered.insert (bb).second
	 || superseded_from_p (gsi_start_bb (bb));
}

} // namespace

std::vector<gimple *>
superseded_statements (gimple *mark)
{
  if (!extent_of (mark))
    return {};
  if (routine_called_by (mark) == routine::store)
    if (tree access = gimple_call_arg (mark, 2);
	!tree_fits_uhwi_p (access)
	|| ccfi_domain_of (tree_to_uhwi (access)) != CCFI_DOMAIN_VTABLE)
      return {};
  return search (mark).run ();
}

} // namespace ccfi
