/* "ccfi-unwritten" makes a static variable read-only if nothing writes it.

     before:  static struct codec codec = { identity, 16 };
	      __ccfi_load_function (&codec.encode, ...);
     after:   static const struct codec codec = { identity, 16 };

   GCC does so itself, and then folds the loads, but not once the address is
   taken, as it is by each check.  The pass runs after the early optimisers,
   which is when GCC's own looks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/passes.h"
#include "plugin/routines.h"

namespace ccfi
{
namespace
{

/* Whether ARGUMENT is the pointer HOLDER, or an address in the variable
   HOLDER.  */
bool
derived_from_p (tree argument, tree holder)
{
  return argument == holder
	 || (TREE_CODE (argument) == ADDR_EXPR
	     && get_base_address (TREE_OPERAND (argument, 0)) == holder);
}

/* Whether STMT, which has an address from HOLDER, only lets our routines read
   there.  */
bool
only_checks_p (gimple *stmt, tree holder)
{
  if (is_gimple_debug (stmt))
    return true;

  if (routine_called_by (stmt) != routine::none)
    {
      const int harmless = EAF_NO_DIRECT_CLOBBER | EAF_NO_DIRECT_ESCAPE;
      gcall *call = as_a<gcall *> (stmt);
      for (unsigned i = 0; i < gimple_call_num_args (call); i++)
	if (derived_from_p (gimple_call_arg (call, i), holder)
	    && (gimple_call_arg_flags (call, i) & harmless) != harmless)
	  return false;
      return true;
    }

  /* An element's address is worked out first.  */
  if (!is_gimple_assign (stmt)
      || TREE_CODE (gimple_assign_lhs (stmt)) != SSA_NAME
      || gimple_assign_load_p (stmt))
    return false;
  tree address = gimple_assign_lhs (stmt);
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, address)
    if (!only_checks_p (USE_STMT (use), address))
      return false;
  return true;
}

/* Whether only the checks hide from GCC that nothing writes NODE.  */
bool
checked_and_unwritten_p (varpool_node *node)
{
  if (node->alias || !node->all_refs_explicit_p () || node->get_section ()
      || TREE_READONLY (node->decl) || TREE_THIS_VOLATILE (node->decl))
    return false;

  bool checked = false;
  ipa_ref *ref = nullptr;
  for (unsigned i = 0; node->iterate_referring (i, ref); i++)
    if (ref->use == IPA_REF_ADDR && ref->stmt
	&& only_checks_p (ref->stmt, node->decl))
      checked = true;
    else if (ref->use != IPA_REF_LOAD)
      return false;
  return checked;
}

const pass_data unwritten_pass_data
    = describe_pass (SIMPLE_IPA_PASS, "ccfi-unwritten", 0);

class unwritten_pass final : public simple_ipa_opt_pass
{
public:
  unwritten_pass () : simple_ipa_opt_pass (unwritten_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return optimize && flag_ipa_reference_addressable && !in_lto_p
	   && !seen_error ();
  }

  unsigned
  execute (function *) override
  {
    varpool_node *node;
    FOR_EACH_VARIABLE (node)
      if (checked_and_unwritten_p (node))
	{
	  if (dump_file)
	    fprintf (dump_file, "read-only: %s\n", node->dump_name ());
	  TREE_READONLY (node->decl) = true;
	}
    return 0;
  }
};

} // namespace

opt_pass *
make_unwritten_pass ()
{
  return new unwritten_pass;
}

} // namespace ccfi
