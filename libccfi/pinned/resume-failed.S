/* Where glibc arrives when a jmp_buf or ucontext_t has failed its check.  As in
   entries/failure-entries.S, it may go on afterwards.
   SPDX-License-Identifier: MIT  */

#include "libccfi/entries/save-registers.h"

	.text
	/* xmm3 has the bad rip of a jmp_buf or ucontext_t, and its address.  */
	.globl ccfi_resume_failed
	.hidden ccfi_resume_failed
	.type ccfi_resume_failed, @function
ccfi_resume_failed:
	.cfi_startproc
	save_registers
	mov 8(%rbp), %rdi
	movq %xmm3, %rsi
	pextrq $1, %xmm3, %rdx
	call_keeping_vectors ccfi_report_resume
	restore_registers
	pop %r11
	leave_frame
	ret
	.cfi_endproc
	.size ccfi_resume_failed, . - ccfi_resume_failed

	.section .note.GNU-stack, "", @progbits
