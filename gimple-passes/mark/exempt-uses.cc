/* By way of always_inline, one function may hold both exempt code and code
   that checks.  The late passes tell them apart by location, so GCC must not
   merge a statement of one with its twin in the other, nor fold functions that
   differ only in that.

     before:  f ();          after:  asm ("# ccfi: exempt");
				     f ();

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/marking.h"

namespace ccfi
{
namespace
{

/* Whether STMT calls, passes on or stores a pointer to a function.  */
bool
uses_callback_p (gimple *stmt)
{
  auto *call = dyn_cast<gcall *> (stmt);
  if (!call)
    return gimple_store_p (stmt)
	   && callback_type_p (TREE_TYPE (gimple_get_lhs (stmt)));
  /* Nothing may precede a call that returns twice.  */
  if (gimple_call_internal_p (call)
      || (gimple_call_flags (call) & ECF_RETURNS_TWICE))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (function_pointer_type_p (TREE_TYPE (gimple_call_arg (call, i))))
      return true;
  return !gimple_call_fndecl (call);
}

} // namespace

void
set_exempt_uses_apart (const std::vector<gimple *> &statements)
{
  unsigned exempt = options.protections & PROTECT_POINTERS
		    & ~protections_of (current_function_decl);
  /* A transaction may hold no asm.  */
  if (!exempt || !optimize || flag_tm)
    return;
  for (gimple *stmt : statements)
    if (uses_callback_p (stmt))
      {
	gasm *comment = volatile_asm ("# ccfi: exempt", NULL_TREE);
	gimple_asm_set_inline (comment, true);
	gimple_set_location (comment, gimple_location (stmt));
	gimple_stmt_iterator at = gsi_for_stmt (stmt);
	gsi_insert_before (&at, comment, GSI_SAME_STMT);
      }
}

} // namespace ccfi
