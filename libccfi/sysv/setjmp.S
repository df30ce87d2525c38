/* setjmp for hardened code.  It signs what libc is about to save, from the
   registers and the return slot, and then leaves the rest to libc.
   SPDX-License-Identifier: MIT  */

#include <cet.h>

	.text
	.globl __ccfi_setjmp
	.type __ccfi_setjmp, @function
__ccfi_setjmp:
	.cfi_startproc
	endbr64
	.irp name, rdi, rsi, rsi	/* The third aligns the stack.  */
	push %\name
	.cfi_adjust_cfa_offset 8
	.endr
	mov 24(%rsp), %rsi
	lea 32(%rsp), %rdx
	mov %rbp, %rcx
	call ccfi_sign_jump
	.irp name, rsi, rsi, rdi
	pop %\name
	.cfi_adjust_cfa_offset -8
	.endr
	jmp *__sigsetjmp@GOTPCREL(%rip)
	.cfi_endproc
	.size __ccfi_setjmp, . - __ccfi_setjmp

	.section .note.GNU-stack, "", @progbits
