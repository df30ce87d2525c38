/* The first code of every signal handler.  If the signal interrupted the
   vault, the frame holds part of the key or an AES state that gives it away:
   wipe those registers, and have the routine start again.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/vault.h"
#include "libccfi/wrappers/signal-stubs.h"

#include <cet.h>
#include <sys/syscall.h>

#define SIG_SETMASK 2

	/* Exchange the signal mask with the word at rsp + OFFSET.  */
	.macro swap_signal_mask offset
	mov $SYS_rt_sigprocmask, %eax
	mov $SIG_SETMASK, %edi
	lea \offset(%rsp), %rsi
	mov %rsi, %rdx
	mov $8, %r10d
	syscall
	.endm

	.text
	begin_trampoline
	mov %rdx, %r8

	/* Two pending signals nest before the first has run an instruction.
	   Follow such frames out to the one that interrupted real work.  Each
	   has inherited r11 from that.  */
.Lexamine:
	mov CCFI_CONTEXT_RIP(%r8), %r10
	lea ccfi_signal_stubs(%rip), %r9
	sub %r9, %r10
	cmp $.Lwiped - ccfi_signal_stubs, %r10
	jae .Loutermost
	movq $0, CCFI_CONTEXT_R11(%r8)
	mov CCFI_CONTEXT_RSP(%r8), %rax
	add $8, %rax
	cmp $.Lstepping - ccfi_signal_stubs, %r10
	jb 1f
	cmp $.Lrestart - ccfi_signal_stubs, %r10
	jb 2f
1:	cmp CCFI_CONTEXT_RDX(%r8), %rax
	jne .Lclear
	lea CCFI_CONTEXT_SIZE(%rax), %r9
	cmp CCFI_CONTEXT_RSI(%r8), %r9
	jne .Lclear
2:	mov %rax, %r8
	jmp .Lexamine

.Loutermost:
	mov CCFI_CONTEXT_RIP(%r8), %rax
	lea ccfi_vault(%rip), %r9
	sub %r9, %rax
	cmp $CCFI_VAULT_SIZE, %rax
	jae .Lclear
	testl $CCFI_TRAP_FLAG, CCFI_CONTEXT_FLAGS(%r8)
	jz .Lrestart

	/* Code that steps itself would never get through: see stepping.c.  */
.Lstepping:
	mov %edi, %r12d
	mov %ecx, %r13d
	movq $-1, -8(%rsp)
	swap_signal_mask -8
	jmp .Lblocked

.Lrestart:
	shr $CCFI_VAULT_UNIT_BITS, %eax
	lea ccfi_vault_starts(%rip), %r10
	movzbl (%r10,%rax), %eax
	shl $CCFI_VAULT_UNIT_BITS, %eax
	add %rax, %r9
	movq $0, CCFI_CONTEXT_R11(%r8)
	mov CCFI_CONTEXT_FPREGS(%r8), %rax
	.irp offset, 0, 8, 16, 24	/* xmm13 and xmm14.  */
	movq $0, CCFI_FPREGS_XMM0 + 16 * 13 + \offset(%rax)
	.endr
	mov %r9, CCFI_CONTEXT_RIP(%r8)
.Lclear:
	xor %r11d, %r11d
.Lwiped:
	jmp ccfi_run_handler

.Lblocked:
	mov %r8, %rdi
	sub $8, %rsp
	.cfi_adjust_cfa_offset 8
	call ccfi_suspend_routine
	swap_signal_mask 0
	add $8, %rsp
	.cfi_adjust_cfa_offset -8
	mov %r12d, %edi
	mov %r13d, %ecx
	jmp ccfi_run_handler
	end_trampoline

	.section .note.GNU-stack, "", @progbits
