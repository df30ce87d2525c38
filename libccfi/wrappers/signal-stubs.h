/* Assembler macros for the two ends of each ABI's trampoline.  What lies
   between them makes the frame safe to read, and goes on to ccfi_run_handler.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SIGNAL_STUBS_H
#define CCFI_SIGNAL_STUBS_H

#include "libccfi/support/secrets.h"
#include "libccfi/wrappers/signal-context.h"

/* clang-format off */
	/* The stubs put their index in ecx.  If the kernel has sent us here,
	   go on with its arguments, and with rsp where it has left it.  */
	.macro begin_trampoline
	.balign CCFI_SIGNAL_STUB_SIZE
	.globl ccfi_signal_stubs
	.hidden ccfi_signal_stubs
	.type ccfi_signal_stubs, @function
ccfi_signal_stubs:
	.cfi_startproc
	.set .Lindex, 0
	.rept CCFI_SIGNAL_STUBS
	endbr64
	mov $.Lindex, %ecx
	{disp32} jmp .Lentered
	.2byte 0xcccc
	.set .Lindex, .Lindex + 1
	.endr

	/* Code that chains handlers calls a stub as a function.  */
.Lentered:
	lea 8(%rsp), %rax
	cmp %rax, %rdx
	jne ccfi_chain_handler
	add $CCFI_CONTEXT_SIZE, %rax
	cmp %rax, %rsi
	jne ccfi_chain_handler
	/* The kernel has closed a gate's stack.  */
	jump_if_in_gate ccfi_open_for_signal
	.globl ccfi_frame_in_reach
	.hidden ccfi_frame_in_reach
ccfi_frame_in_reach:
	/* Or that code jumps there, from a handler that has been through all this.  */
	lea ccfi_handler_returns(%rip), %rax
	cmp %rax, (%rsp)
	je ccfi_chain_handler
	.endm

	.macro end_trampoline
	.cfi_endproc
	.size ccfi_signal_stubs, . - ccfi_signal_stubs
	.endm
/* clang-format on */

#endif
