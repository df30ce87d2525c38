/* The calling convention of abi=pinned, as changes to the back end's hooks.
   xmm5 to xmm15 are fixed.  xmm4 is the MAC's scratch register, so only xmm0
   to xmm3 carry arguments.

     before:  f (a, b, c, d, e): xmm0, xmm1, xmm2, xmm3, xmm4
     after:   f (a, b, c, d, e): xmm0, xmm1, xmm2, xmm3, the stack

   A va_list keeps its format: a variadic function saves its four registers in
   the last four of the usual eight places, so va_arg needs no change.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/pinned.h"

/* clang-format off */
#include "emit-rtl.h"
#include "calls.h"
#include "regs.h"
/* clang-format on */

namespace ccfi
{
namespace
{

const int argument_registers = 4;
const int lost_registers = X86_64_SSE_REGPARM_MAX - argument_registers;
const HOST_WIDE_INT saved_register_size = 16;

gcc_target stock;

bool
lost_register_p (unsigned regno)
{
  return regno >= XMM4_REG && regno <= XMM7_REG;
}

/* GCC calls this again for each target attribute.  */
void
fix_key_registers ()
{
  stock.conditional_register_usage ();
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (key_register_p (regno))
      fixed_regs[regno] = this_target_hard_regs->x_call_used_regs[regno] = 1;
}

/* ms_abi has only four registers anyway.  */
cumulative_args_t
limited (cumulative_args_t state)
{
  auto *arguments = static_cast<CUMULATIVE_ARGS *> (state.p);
  if (arguments->call_abi == SYSV_ABI)
    arguments->sse_nregs = std::min (
	arguments->sse_nregs, argument_registers - arguments->sse_regno);
  return state;
}

rtx
outgoing_argument (cumulative_args_t state, const function_arg_info &argument)
{
  return stock.calls.function_arg (limited (state), argument);
}

rtx
incoming_argument (cumulative_args_t state, const function_arg_info &argument)
{
  return stock.calls.function_incoming_arg (limited (state), argument);
}

void
skip_argument (cumulative_args_t state, const function_arg_info &argument)
{
  stock.calls.function_arg_advance (limited (state), argument);
}

void
save_variadic_arguments (cumulative_args_t state,
			 const function_arg_info &last, int *pretend_size,
			 int second_time)
{
  rtx_insn *before = get_last_insn ();
  stock.calls.setup_incoming_varargs (limited (state), last, pretend_size,
				      second_time);
  rtx_insn *next;
  for (rtx_insn *insn = before ? NEXT_INSN (before) : get_insns (); insn;
       insn = next)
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
				 lost_registers * saved_register_size);
    }
}

void
start_va_list (tree list, rtx next_argument)
{
  crtl->args.info.sse_regno += lost_registers;
  stock.expand_builtin_va_start (list, next_argument);
  crtl->args.info.sse_regno -= lost_registers;
}

/* For __builtin_apply, which would save and restore part of the key.  */
fixed_size_mode
raw_argument_mode (int regno)
{
  if (!apply_can_skip_registers)
    fatal_error (input_location, "%<__builtin_apply%> would save the key of "
				 "%<abi=pinned%>; use GCC 13 or later");
  return lost_register_p (regno) ? as_a<fixed_size_mode> (VOIDmode)
				 : stock.calls.get_raw_arg_mode (regno);
}

} // namespace

bool
key_register_p (unsigned regno)
{
  return (regno >= XMM5_REG && regno <= XMM7_REG) || REX_SSE_REGNO_P (regno);
}

void
pin_key_registers ()
{
  stock = targetm;
  targetm.conditional_register_usage = fix_key_registers;
  targetm.calls.function_arg = outgoing_argument;
  targetm.calls.function_incoming_arg = incoming_argument;
  targetm.calls.function_arg_advance = skip_argument;
  targetm.calls.setup_incoming_varargs = save_variadic_arguments;
  targetm.calls.get_raw_arg_mode = raw_argument_mode;
  targetm.expand_builtin_va_start = start_va_list;
}

} // namespace ccfi
