/* The calling convention of abi=pinned.  xmm5 to xmm15 are fixed.  xmm4 is
   the MAC's scratch register, so only xmm0 to xmm3 carry arguments.

     before:  f (a, b, c, d, e): xmm0, xmm1, xmm2, xmm3, xmm4
     after:   f (a, b, c, d, e): xmm0, xmm1, xmm2, xmm3, the stack

   A va_list keeps its format: a variadic function saves its four registers in
   the last four of the usual eight places, so va_arg needs no change.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/pinned/pinned.h"

/* clang-format off */
#include "emit-rtl.h"
#include "regs.h"
/* clang-format on */

namespace ccfi
{

bool
lost_register_p (unsigned regno)
{
  return regno >= XMM4_REG && regno <= XMM7_REG;
}

bool
key_register_p (unsigned regno)
{
  return (regno >= XMM5_REG && regno <= XMM7_REG) || REX_SSE_REGNO_P (regno);
}

void
fix_key_registers ()
{
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (key_register_p (regno))
      fixed_regs[regno] = this_target_hard_regs->x_call_used_regs[regno] = 1;
}

void
limit_vector_arguments (cumulative_args_t state)
{
  const int left = X86_64_SSE_REGPARM_MAX - lost_argument_registers;
  auto *arguments = static_cast<CUMULATIVE_ARGS *> (state.p);
  /* ms_abi has only four registers anyway.  */
  if (arguments->call_abi == SYSV_ABI)
    arguments->sse_nregs
	= std::min (arguments->sse_nregs, left - arguments->sse_regno);
}

void
move_saved_vectors (rtx_insn *first)
{
  const HOST_WIDE_INT saved_size = 16;
  rtx_insn *next;
  for (rtx_insn *insn = first; insn; insn = next)
    {
      next = NEXT_INSN (insn);
      rtx set = NONJUMP_INSN_P (insn) ? single_set (insn) : nullptr;
      if (!set || !MEM_P (SET_DEST (set)) || !SSE_REG_P (SET_SRC (set)))
	continue;
      if (lost_register_p (REGNO (SET_SRC (set))))
	remove_insn (insn);
      else
	SET_DEST (set)
	    = adjust_address_nv (SET_DEST (set), GET_MODE (SET_DEST (set)),
				 lost_argument_registers * saved_size);
    }
}

} // namespace ccfi
