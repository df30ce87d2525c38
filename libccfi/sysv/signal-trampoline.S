/* The first code of every signal handler.  If the signal interrupted the
   vault, the frame holds part of the key or an AES state that gives it away:
   wipe those registers, and have the routine start again.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signals.h"
#include "libccfi/sysv/vault.h"

#include <cet.h>

	.text
	.globl ccfi_signal_trampoline
	.hidden ccfi_signal_trampoline
	.type ccfi_signal_trampoline, @function
ccfi_signal_trampoline:
	.cfi_startproc
	endbr64
	/* The kernel puts the context right above the return address.  */
	xor %ecx, %ecx
	lea 8(%rsp), %r8
	cmp %r8, %rdx
	jne .Lwiped
	inc %ecx

	/* Two pending signals nest before the first has run an instruction.
	   Follow such frames out to the one that interrupted real work.  */
.Lexamine:
	mov CCFI_CONTEXT_RIP(%r8), %rax
	lea ccfi_signal_trampoline(%rip), %r9
	sub %r9, %rax
	cmp $.Lwiped - ccfi_signal_trampoline, %rax
	jae .Loutermost
	mov CCFI_CONTEXT_RSP(%r8), %rax
	add $8, %rax
	cmp CCFI_CONTEXT_RDX(%r8), %rax
	jne .Lwiped
	mov %rax, %r8
	jmp .Lexamine

.Loutermost:
	mov CCFI_CONTEXT_RIP(%r8), %rax
	lea ccfi_vault(%rip), %r9
	sub %r9, %rax
	cmp $CCFI_VAULT_SIZE, %rax
	jae .Lwiped
	shr $6, %eax		/* CCFI_VAULT_UNIT.  */
	lea ccfi_vault_starts(%rip), %r10
	movzbl (%r10,%rax), %eax
	shl $6, %eax
	add %rax, %r9
	movq $0, CCFI_CONTEXT_R11(%r8)
	mov CCFI_CONTEXT_FPREGS(%r8), %rax
	.irp offset, 0, 8, 16, 24	/* xmm13 and xmm14.  */
	movq $0, CCFI_FPREGS_XMM0 + 16 * 13 + \offset(%rax)
	.endr
	mov %r9, CCFI_CONTEXT_RIP(%r8)

.Lwiped:
	jmp ccfi_signal_dispatch
	.cfi_endproc
	.size ccfi_signal_trampoline, . - ccfi_signal_trampoline

	.section .note.GNU-stack, "", @progbits
