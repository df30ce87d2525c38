/* "ccfi-secrets" hides the addresses of secret variables from the optimisers.

     before:  if (keyed) x = key;       after:  asm ("" : "=r" (p) : "0"
   (&key)); if (keyed) x = *p;

   GCC takes a variable for one that can always be read, and would load it
   before the test, outside any gate.  A pointer may trap, and so stays behind.

   The pass runs after "objsz", which has the last use for the variables'
   sizes. Inlining is over by then, and no pass has yet moved a load ahead of a
   branch. SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/builder.h"
#include "plugin/passes.h"
#include "plugin/secrets.h"

namespace ccfi
{
namespace
{

tree
find_secret (tree *node, int *, void *)
{
  return VAR_P (*node) && secret_p (*node) ? *node : NULL_TREE;
}

bool
names_secret_p (tree operand)
{
  return walk_tree (&operand, find_secret, nullptr, nullptr);
}

/* Return ADDRESS in a name of which nothing is known.  */
tree
hidden (builder &code, tree address)
{
  auto operand = [] (const char *constraint, tree value) {
    vec<tree, va_gc> *list = nullptr;
    tree text = build_string (strlen (constraint) + 1, constraint);
    vec_safe_push (list,
		   build_tree_list (build_tree_list (NULL_TREE, text), value));
    return list;
  };
  tree pointer = make_ssa_name (TREE_TYPE (address));
  gasm *stmt
      = gimple_build_asm_vec ("", operand ("0", code.value_of (address)),
			      operand ("=r", pointer), nullptr, nullptr);
  SSA_NAME_DEF_STMT (pointer) = stmt;
  code.add (stmt);
  return pointer;
}

/* OPERAND is an address, or a reference to memory.  */
void
hide (builder &code, tree &operand)
{
  operand = unshare_expr (operand);
  if (TREE_CODE (operand) == ADDR_EXPR)
    {
      operand = hidden (code, operand);
      return;
    }
  tree *base = &operand;
  while (handled_component_p (*base))
    base = &TREE_OPERAND (*base, 0);
  if (TREE_CODE (*base) == MEM_REF)
    TREE_OPERAND (*base, 0) = hidden (code, TREE_OPERAND (*base, 0));
  else if (VAR_P (*base))
    {
      mark_addressable (*base);
      *base
	  = build_simple_mem_ref (hidden (code, build_fold_addr_expr (*base)));
    }
}

void
hide_in (gimple *stmt)
{
  if (!is_gimple_assign (stmt) && !is_gimple_call (stmt))
    return;
  builder code (stmt);
  bool changed = false;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (names_secret_p (gimple_op (stmt, i)))
      {
	hide (code, *gimple_op_ptr (stmt, i));
	changed = true;
      }
  if (!changed)
    return;
  if (gimple_assign_single_p (stmt))
    gimple_assign_set_rhs_code (stmt, TREE_CODE (gimple_assign_rhs1 (stmt)));
  code.insert_before (stmt);
  update_stmt (stmt);
}

void
hide_in_choice (gphi *choice)
{
  for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
    {
      tree address = gimple_phi_arg_def (choice, i);
      edge way = gimple_phi_arg_edge (choice, i);
      if (!names_secret_p (address) || way->flags & EDGE_ABNORMAL)
	continue;
      builder code (choice);
      SET_PHI_ARG_DEF (choice, i, hidden (code, address));
      gsi_insert_seq_on_edge (way, code.take ());
    }
}

const pass_data secrets_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-secrets", PROP_cfg | PROP_ssa);

class secrets_pass final : public gimple_opt_pass
{
public:
  secrets_pass () : gimple_opt_pass (secrets_pass_data, g)
  {
  }

  opt_pass *
  clone () override
  {
    return new secrets_pass;
  }

  bool
  gate (function *fn) override
  {
    return unit_has_secrets_p () && !gate_p (fn->decl);
  }

  unsigned
  execute (function *fn) override
  {
    std::vector<gimple *> statements;
    for_each_statement (
	fn, [&statements] (gimple *stmt) { statements.push_back (stmt); });
    for (gimple *stmt : statements)
      hide_in (stmt);
    basic_block bb;
    FOR_EACH_BB_FN (bb, fn)
      for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	   gsi_next (&at))
	hide_in_choice (at.phi ());
    gsi_commit_edge_inserts ();
    return 0;
  }
};

} // namespace

opt_pass *
make_secrets_pass ()
{
  return new secrets_pass;
}

} // namespace ccfi
