/* "ccfi-count" announces each call of a routine whose quick path computes a
   MAC, for the option "stats".

     before:  mov (%rdi), %rax          after:  mov (%rdi), %rax
						call __ccfi_count_load
	      call __ccfi_load_vptr             call __ccfi_load_vptr

   The added calls keep every register.  The pass runs last before
   "alignments", so the rest of the code is that of the usual build, and the
   counts hold for that too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/counting.h"

#include "plugin/passes.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/light-calls.h"

namespace ccfi
{
namespace
{

/* Return the symbol that counts a call of WHICH, or null.  */
const char *
counter_for (routine which)
{
  switch (which)
    {
    case routine::load_function:
    case routine::load_vptr:
    case routine::load_ops:
      return "__ccfi_count_load";
    case routine::load_method:
      return "__ccfi_count_load_method";
    case routine::callable:
      return "__ccfi_count_callable";
    case routine::redirect_callable:
      return "__ccfi_count_redirect_callable";
    case routine::seal:
    case routine::unseal:
      return "__ccfi_count_seal";
    case routine::store:
      return "__ccfi_count_store";
    default:
      return nullptr;
    }
}

const pass_data count_pass_data
    = describe_pass (RTL_PASS, "ccfi-count", PROP_rtl);

class count_pass final : public rtl_opt_pass
{
public:
  count_pass () : rtl_opt_pass (count_pass_data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return counts_p (fn->decl);
  }

  unsigned
  execute (function *) override
  {
    for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      if (const char *counter
	  = CALL_P (insn) ? counter_for (routine_of (insn)) : nullptr)
	emit_insn_before (
	    sequence_of (INSN_LOCATION (insn),
			 [counter] { assembly ().call (counter).emit (); }),
	    insn);
    return 0;
  }
};

} // namespace

void
emit_return_count ()
{
  if (counts_p (current_function_decl))
    assembly ().call (CCFI_SYMBOL (CCFI_COUNT_RETURN)).emit ();
}

opt_pass *
make_count_pass ()
{
  return new count_pass;
}

} // namespace ccfi
