/* "ccfi-quiet" keeps -Wmaybe-uninitialized from blaming the program for a word
   that only a mark reads.

     before:  _1 = MEM <void (*) (void)> [(char * {ref-all}) &x + 8];
	      warning: 'x' may be used uninitialized

     after:   the same load, and no warning

   A structure may be copied while its callback has no value.  The load that a
   mark adds for the copy is silenced from the start, but "pre" makes new ones
   in its place.  So the pass runs just before "uninit".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/builder.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

/* Whether REFERENCE has the form that word_in gives a callback.  */
bool
read_for_mark_p (tree reference)
{
  return TREE_CODE (reference) == MEM_REF
	 && TYPE_MAIN_VARIANT (TREE_TYPE (reference))
		== TYPE_MAIN_VARIANT (any_function_type ())
	 && TYPE_REF_CAN_ALIAS_ALL (TREE_TYPE (TREE_OPERAND (reference, 1)));
}

const pass_data quiet_pass_data
    = describe_pass (GIMPLE_PASS, "ccfi-quiet", PROP_cfg | PROP_ssa);

class quiet_pass final : public pointer_pass
{
public:
  quiet_pass () : pointer_pass (quiet_pass_data)
  {
  }

  unsigned
  execute (function *fn) override
  {
    for_each_statement (fn, [] (gimple *stmt) {
      if (gimple_assign_load_p (stmt)
	  && read_for_mark_p (gimple_assign_rhs1 (stmt)))
	suppress_warning (gimple_assign_rhs1 (stmt));
    });
    return 0;
  }
};

} // namespace

opt_pass *
make_quiet_pass ()
{
  return new quiet_pass;
}

} // namespace ccfi
