/* A call that is being hooked.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_CALL_SITE_H
#define CCFI_CALL_SITE_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* A call, and the place where it stands.  */
struct call_site
{
  gcall *stmt;
  gimple_stmt_iterator *position;
  unsigned first = 0; /* 1 for syscall, whose number is no argument.  */

  tree
  argument (unsigned index) const
  {
    return gimple_call_arg (stmt, first + index);
  }

  unsigned
  argument_count () const
  {
    return gimple_call_num_args (stmt) - first;
  }

  tree
  callee () const
  {
    return build_fold_addr_expr (gimple_call_fndecl (stmt));
  }

  void
  precede_with (builder &code) const
  {
    gsi_insert_seq_before (position, code.take (), GSI_SAME_STMT);
  }

  void
  follow_with (builder &code) const
  {
    if (gimple_bb (stmt))
      {
	gimple_call_set_tail (stmt, false);
	code.insert_after (stmt);
      }
    else
      gsi_insert_seq_after (position, code.take (), GSI_CONTINUE_LINKING);
  }

  /* CODE must be one statement.  */
  void
  replace_with (builder &code) const
  {
    gimple *replacement = gimple_seq_first_stmt (code.take ());
    gimple_set_block (replacement, gimple_block (stmt));
    gsi_replace (position, replacement, false);
  }

  /* Return the call's result, in a variable of its own that CODE copies to
     where it went before.  */
  tree
  capture_result (builder &code) const
  {
    tree type = gimple_call_return_type (stmt);
    tree result = gimple_in_ssa_p (cfun) ? make_ssa_name (type)
					 : create_tmp_var (type);
    if (tree lhs = gimple_call_lhs (stmt))
      code.assign (lhs, result);
    gimple_call_set_lhs (stmt, result);
    update_stmt (stmt);
    return result;
  }

  /* Whether the callee's body is in this unit, and so may be inlined.  */
  bool
  callee_defined_p () const
  {
    cgraph_node *node = cgraph_node::get (gimple_call_fndecl (stmt));
    return node && node->definition;
  }
};

} // namespace ccfi

#endif
