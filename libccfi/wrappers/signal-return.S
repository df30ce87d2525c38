/* Calling the program's handler.  It finds the stack as the kernel left it,
   but for the return address, which is ours in place of libc's restorer.  To
   an unwinder that is the signal's frame, as the restorer would be, so a
   backtrace has no frame more than it has in a stock program.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signal-context.h"

#include <cet.h>

	.macro label name
	.globl \name
	.hidden \name
\name:
	.endm

	.macro save name
	push \name
	.cfi_adjust_cfa_offset 8
	.endm

	.macro restore name
	pop \name
	.cfi_adjust_cfa_offset -8
	.endm

/* DWARF for the address rsp + OFFSET.  */
#define ABOVE_RSP(offset) 0x77, ((offset) & 0x7f) | 0x80, (offset) >> 7
#define DW_CFA_def_cfa_expression 0x0f
#define DW_CFA_expression 0x10
#define DW_OP_deref 0x06

	/* The interrupted registers are in a context at rsp + DISTANCE.  */
	.macro context_at distance
	.cfi_escape DW_CFA_def_cfa_expression, 4, \
		ABOVE_RSP (\distance + CCFI_CONTEXT_RSP), DW_OP_deref
	.set .Lplace, \distance + CCFI_CONTEXT_R8
	.irp column, 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16
	.cfi_escape DW_CFA_expression, \column, 3, ABOVE_RSP (.Lplace)
	.set .Lplace, .Lplace + 8
	.endr
	.endm

	.text

/* A stub was called as a function; ecx has its index.  */
	.type ccfi_chain_handler, @function
	label ccfi_chain_handler
	.cfi_startproc
	.irp name, %rdi, %rsi, %rdx
	save \name
	.endr
	mov %ecx, %edi
	call ccfi_handler_of
	.irp name, %rdx, %rsi, %rdi
	restore \name
	.endr
	jmp *%rax
	.cfi_endproc
	.size ccfi_chain_handler, . - ccfi_chain_handler

/* edi has the signal, and ecx the stub's index.  sigreturn restores every
   register, so all are ours.  The seal waits in those that a callee keeps: the
   handler may copy a whole context over its own.  */
	.type ccfi_run_handler, @function
	label ccfi_run_handler
	.cfi_startproc
	save %rdi
	sub $32, %rsp
	.cfi_adjust_cfa_offset 32
	mov %rsp, %rdi
	lea 48(%rsp), %rsi
	mov %ecx, %edx
	call ccfi_seal_context
	mov %rax, %r11
	.irp name, %rbx, %r12, %r13, %r14, %rdi
	restore \name
	.endr
	pop %r15
	.cfi_endproc
	.size ccfi_run_handler, . - ccfi_run_handler

	.type ccfi_signal_frame, @function
ccfi_signal_frame:
	.cfi_startproc simple
	.cfi_signal_frame
	context_at 0
	mov %rsp, %rdx
	lea CCFI_CONTEXT_SIZE(%rsp), %rsi
	xor %eax, %eax
	call *%r11
	label ccfi_handler_returns
	mov %r14, -8(%rsp)
	mov %r13, -16(%rsp)
	mov %r12, -24(%rsp)
	mov %rbx, -32(%rsp)
	mov %rsp, %rsi
	sub $32, %rsp
	context_at 32
	mov %rsp, %rdi
	mov %r15, %rdx
	call ccfi_check_context

	/* A shadow stack expects this return.  */
	add $24, %rsp
	context_at 8
	mov %r15, (%rsp)
	ret
	.cfi_endproc
	.size ccfi_signal_frame, . - ccfi_signal_frame

	.section .note.GNU-stack, "", @progbits
