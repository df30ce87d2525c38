/* "ccfi-last-check" lets the vault return in a function's place, which spares
   a call and a return under abi=sysv.

     before:  call *check		after:	lea 0(%rip), %r8
	      ret				jmp *check_and_return
						ret

   The last is never reached.  The pass runs before "shorten", when no other
   can put anything between the two.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/passes.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/returns/frame.h"

/* clang-format off */
#include "df.h"
#include "predict.h"
/* clang-format on */

namespace ccfi
{
namespace
{

const struct
{
  const char *called;
  const char *jumped_to;
} checks[] = { { CCFI_SYMBOL (CCFI_SYSV_CHECK_PLAIN),
		 CCFI_SYMBOL (CCFI_SYSV_RETURN_PLAIN) },
	       { CCFI_SYMBOL (CCFI_SYSV_CHECK_RETURN),
		 CCFI_SYMBOL (CCFI_SYSV_RETURN) } };

/* Whether the user's options leave a return the one instruction that the
   vault has too.  */
bool
ordinary_returns_p (function *fn)
{
  return fn->machine->function_return_type == indirect_branch_keep
	 && ix86_harden_sls == harden_sls_none
	 && ix86_instrument_return == instrument_return_none;
}

void
jump_to_check (rtx_insn *insn)
{
  rtx body = extract_asm_operands (PATTERN (insn));
  if (!body || !reg_set_p (gen_rtx_REG (DImode, R8_REG), insn))
    return;
  for (const auto &check : checks)
    if (assembly ().call (check.called).text ()
	== ASM_OPERANDS_TEMPLATE (body))
      ASM_OPERANDS_TEMPLATE (body)
	  = ggc_strdup (assembly ()
			    .line ("leaq\t0(%%rip), %%r8")
			    .jump (check.jumped_to)
			    .text ()
			    .c_str ());
}

const pass_data last_check_pass_data
    = describe_pass (RTL_PASS, "ccfi-last-check", PROP_rtl);

class last_check_pass final : public rtl_opt_pass
{
public:
  last_check_pass () : rtl_opt_pass (last_check_pass_data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return has_tag_slot_p () && !pinned_p () && optimize && !optimize_debug
	   && optimize_function_for_speed_p (fn) && ordinary_returns_p (fn);
  }

  unsigned
  execute (function *) override
  {
    rtx_insn *previous = nullptr;
    for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      if (active_insn_p (insn))
	{
	  if (previous && NONJUMP_INSN_P (previous) && returnjump_p (insn))
	    jump_to_check (previous);
	  previous = insn;
	}
    return 0;
  }
};

} // namespace

opt_pass *
make_last_check_pass ()
{
  return new last_check_pass;
}

} // namespace ccfi
