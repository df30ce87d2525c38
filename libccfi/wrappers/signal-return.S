/* Calling the program's handler.  It finds the stack as the kernel left it,
   but for the return address, which is ours in place of libc's restorer.  To
   an unwinder that is the signal's frame, as the restorer would be, so a
   backtrace has no frame more than it has in a stock program.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/context-frames.h"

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
	mov %ecx, %edx
	mov %edi, %ecx
	mov %rsp, %rdi
	lea 48(%rsp), %rsi
	call ccfi_seal_context
	mov %rax, %r11
	mov %rdx, %rcx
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
