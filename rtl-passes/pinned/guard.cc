/* "ccfi-guard" lends the key registers to assembly that needs them all.

     before:  call encrypt         after:  call *__ccfi_guard_enter
					   call encrypt
					   call *__ccfi_guard_leave

   The first routine clears the key, and the second fetches it from an
   execute-only page.  The pass runs after "vregs": the arguments are in place
   by then, so nothing that needs the key comes between, and each call still
   knows its callee.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/attributes.h"
#include "plugin/notes.h"
#include "plugin/passes.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/pinned/pinned.h"

#include "emit-rtl.h"

namespace ccfi
{
namespace
{

bool
guarded_call_p (const rtx_insn *insn)
{
  return CALL_P (insn)
	 && guarded_p (MEM_EXPR (XEXP (get_call_rtx_from (insn), 0)));
}

const pass_data guard_pass_data
    = describe_pass (RTL_PASS, "ccfi-guard", PROP_rtl);

class guard_pass final : public rtl_opt_pass
{
public:
  guard_pass () : rtl_opt_pass (guard_pass_data, g)
  {
  }

  unsigned
  execute (function *) override
  {
    for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      if (guarded_call_p (insn))
	{
	  auto enter = [] {
	    assembly ().call (CCFI_SYMBOL (CCFI_GUARD_ENTER)).emit ();
	  };
	  auto leave = [] {
	    assembly ()
		.call (CCFI_SYMBOL (CCFI_GUARD_LEAVE))
		.clobbers (R11_REG)
		.clobbers (FLAGS_REG)
		.emit ();
	  };
	  emit_insn_before (sequence_of (INSN_LOCATION (insn), enter), insn);
	  if (!find_reg_note (insn, REG_NORETURN, nullptr))
	    emit_insn_after (sequence_of (INSN_LOCATION (insn), leave), insn);
	  unit_traits.uses_guard = true;
	}
    return 0;
  }
};

} // namespace

void
check_guarded_functions ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
  if (guarded_p (node->decl) && node->definition)
    error_at (DECL_SOURCE_LOCATION (node->decl),
	      "%qD runs without the key, so it must be written in assembly",
	      node->decl);
  else if (guarded_p (node->decl) && node->address_taken)
    error_at (DECL_SOURCE_LOCATION (node->decl),
	      "a call through a pointer would bypass the guard of %qD; take "
	      "the address of a function that calls it",
	      node->decl);
}

opt_pass *
make_guard_pass ()
{
  return new guard_pass;
}

} // namespace ccfi
