/* A block whose address reaches no check and no other function needs no tags.
   Without their marks, GCC can remove the allocation too.

     before:  p = malloc (16);                   after:  f ();
	      __ccfi_store (&p->run, f, access);
	      f ();
	      free (p);

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/private-blocks.h"

#include "gimple-passes/mark/builder.h"

namespace ccfi
{
namespace
{

/* Return the library's operator that an expression of new or delete calls in
   CALL, or null.  The language lets a compiler omit only those.  */
tree
omissible_operator (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return callee && gimple_call_from_new_or_delete (call)
		 && DECL_IS_REPLACEABLE_OPERATOR (callee)
	     ? callee
	     : NULL_TREE;
}

bool
allocates_p (gcall *call)
{
  if (tree callee = omissible_operator (call))
    return DECL_IS_OPERATOR_NEW_P (callee);
  return gimple_call_builtin_p (call, BUILT_IN_MALLOC)
	 || gimple_call_builtin_p (call, BUILT_IN_CALLOC)
	 || gimple_call_builtin_p (call, BUILT_IN_ALIGNED_ALLOC);
}

bool
frees_p (gcall *call)
{
  if (tree callee = omissible_operator (call))
    return DECL_IS_OPERATOR_DELETE_P (callee);
  return gimple_call_builtin_p (call, BUILT_IN_FREE);
}

/* Follows the address of one block.  */
class block_uses
{
public:
  explicit block_uses (writer_test writer_p) : m_writer_p (writer_p)
  {
  }

  /* Whether ADDRESS and all that derives from it keep the block private.  */
  bool private_p (tree address);

  std::vector<gimple *> writers;

private:
  bool follow_call (gcall *call, use_operand_p use);
  bool follow_assignment (gassign *stmt, tree address);

  writer_test m_writer_p;
  std::vector<tree> m_pending;
};

bool
block_uses::follow_call (gcall *call, use_operand_p use)
{
  if (!gimple_call_num_args (call)
      || use->use != gimple_call_arg_ptr (call, 0))
    return false;
  if (!m_writer_p (call))
    return frees_p (call);
  writers.push_back (call);
  return true;
}

bool
block_uses::follow_assignment (gassign *stmt, tree address)
{
  tree lhs = gimple_assign_lhs (stmt);
  tree_code code = gimple_assign_rhs_code (stmt);
  /* What reads the tags of the memory that is accessed is a mark, too.  */
  if (gimple_store_p (stmt) || gimple_assign_load_p (stmt))
    return gimple_assign_rhs1 (stmt) != address;
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    return true;
  if (!POINTER_TYPE_P (TREE_TYPE (lhs))
      || !(code == SSA_NAME || code == ADDR_EXPR || code == POINTER_PLUS_EXPR
	   || CONVERT_EXPR_CODE_P (code)))
    return false;
  m_pending.push_back (lhs);
  return true;
}

bool
block_uses::private_p (tree address)
{
  for (m_pending = { address }; !m_pending.empty ();)
    {
      tree name = m_pending.back ();
      m_pending.pop_back ();
      imm_use_iterator uses;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, uses, name)
	{
	  gimple *user = USE_STMT (use);
	  bool harmless = is_gimple_debug (user) || is_a<gcond *> (user);
	  if (auto *call = dyn_cast<gcall *> (user))
	    harmless = follow_call (call, use);
	  else if (auto *assignment = dyn_cast<gassign *> (user))
	    harmless = follow_assignment (assignment, name);
	  if (!harmless)
	    return false;
	}
    }
  return true;
}

} // namespace

std::vector<gimple *>
marks_in_private_blocks (function *fn, writer_test writer_p)
{
  std::vector<gimple *> marks;
  for_each_statement (fn, [&] (gimple *stmt) {
    auto *call = dyn_cast<gcall *> (stmt);
    tree block = call ? gimple_call_lhs (call) : NULL_TREE;
    if (!block || TREE_CODE (block) != SSA_NAME || !allocates_p (call))
      return;
    block_uses uses (writer_p);
    if (uses.private_p (block))
      marks.insert (marks.end (), uses.writers.begin (), uses.writers.end ());
  });
  return marks;
}

} // namespace ccfi
