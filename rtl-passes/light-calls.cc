/* The calling convention of libccfi's light routines.  It leaves the first
   four argument registers alone, so a check before a call does not disturb
   that call's arguments.

     as any other:  mov %rsi, %rbx            light:  mov (%rdi), %rax
		    mov %rdi, %rbp                    ...
		    mov (%rdi), %rsi                  call __ccfi_load_vptr
		    ...                               jmp *16(%rax)
		    call __ccfi_load_vptr
		    mov %rbx, %rsi
		    mov %rbp, %rdi
		    jmp *16(%rax)

   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/light-calls.h"

/* clang-format off */
#include "emit-rtl.h"
#include "calls.h"
#include "regs.h"
#include "function-abi.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* The names that abi.h uses.  */
const unsigned rax = AX_REG, rcx = CX_REG, rdx = DX_REG, rsi = SI_REG,
	       rdi = DI_REG, r8 = R8_REG, r9 = R9_REG;

/* The back end numbers its own from 0.  */
const unsigned light_abi_id = NUM_ABI_IDS - 1;

tree
callee_of (const rtx_insn *call)
{
  rtx note = find_reg_note (call, REG_CALL_DECL, NULL_RTX);
  return note && XEXP (note, 0) ? SYMBOL_REF_DECL (XEXP (note, 0)) : NULL_TREE;
}

/* GCC's own tables say so of every register that has a global variable.  */
bool
scratch_by_psabi_p (unsigned regno)
{
  return regno != BX_REG && regno != BP_REG && regno != SP_REG
	 && !IN_RANGE (regno, R12_REG, R15_REG);
}

} // namespace

unsigned
light_argument_register (routine which, unsigned index)
{
  static const unsigned registers[] = { CCFI_LIGHT_ARGUMENTS };
  index += which == routine::callable || which == routine::reveal
	   || which == routine::redirect
	   || which == routine::redirect_callable;
  gcc_assert (index < ARRAY_SIZE (registers));
  return registers[index];
}

routine
routine_of (const rtx_insn *call)
{
  return routine_declared_by (callee_of (call));
}

bool
light_call_p (const rtx_insn *call)
{
  tree callee = callee_of (call);
  return callee && light_type_p (TREE_TYPE (callee));
}

/* The default changes with a function's target attribute.  */
const predefined_function_abi &
light_abi ()
{
  HARD_REG_SET clobbers = default_function_abi.full_reg_clobbers ();
  for (unsigned regno : { CCFI_LIGHT_KEPT })
    if (!fixed_regs[regno])
      CLEAR_HARD_REG_BIT (clobbers, regno);
  predefined_function_abi &abi = function_abis[light_abi_id];
  if (!abi.initialized_p () || abi.full_reg_clobbers () != clobbers)
    abi.initialize (light_abi_id, clobbers);
  return abi;
}

void
refuse_global_scratch ()
{
  unsigned regno = 0;
  while (regno < FIRST_PSEUDO_REGISTER
	 && !(global_regs[regno] && scratch_by_psabi_p (regno)))
    regno++;
  if (regno == FIRST_PSEUDO_REGISTER)
    return;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (CALL_P (insn) && routine_of (insn) != routine::none)
      {
	error_at (INSN_LOCATION (insn),
		  "ccfi makes a call here, which may change the global "
		  "register variable in %qs; use a register that calls keep",
		  reg_names[regno]);
	return;
      }
}

void
spare_the_scheduler (void *gate, void *)
{
  const unsigned most_calls = 1000;
  if (!current_pass || strcmp (current_pass->name, "sched2") != 0
      || global_options_set.x_flag_schedule_insns_after_reload)
    return;
  unsigned calls = 0;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    calls += CALL_P (insn) && light_call_p (insn);
  if (calls > most_calls)
    *static_cast<bool *> (gate) = false;
}

rtx
place_of_light_argument (cumulative_args_t state,
			 const function_arg_info &argument)
{
  const auto *arguments = static_cast<const CUMULATIVE_ARGS *> (state.p);
  tree type = arguments->decl ? TREE_TYPE (arguments->decl) : NULL_TREE;
  if (!type || !light_type_p (type) || argument.end_marker_p ())
    return NULL_RTX;
  return gen_rtx_REG (argument.mode, light_argument_register (
					 routine_declared_by (arguments->decl),
					 arguments->regno));
}

} // namespace ccfi
