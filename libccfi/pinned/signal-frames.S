/* The key and signal frames.  The kernel writes all registers to the stack,
   starts the handler with the vector registers cleared, and leaves the frame
   behind after sigreturn.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signal-stubs.h"
#include "libccfi/pinned/glibc.h"

#include <sys/syscall.h>

#define SIG_SETMASK 2

	/* Keeps r8 and r9.  */
	.macro set_signal_mask
	mov $SYS_rt_sigprocmask, %eax
	mov $SIG_SETMASK, %edi
	mov $8, %r10d
	syscall
	.endm

	.section .rodata
	.balign 8
.Lall_signals:
	.quad -1

	.text

/* The first code of every handler.  It blocks the signals itself: with a full
   sa_mask, the mask that sigsuspend or ppoll had set would be lost.  */
	begin_trampoline
	lea 8(%rsp), %r8
	mov %ecx, %r13d
	mov %edi, %r9d
	lea .Lall_signals(%rip), %rsi
	lea -8(%rsp), %rdx
	set_signal_mask
.Lblocked:
	ccfi_key_code_begin
	/* sigreturn restores every register, so all are ours.  */
	push -8(%rsp)
	.cfi_adjust_cfa_offset 8
	mov %rax, %rbx
	mov %r9d, %r12d
	mov %r8, %rdi
	mov %r8, %rsi

	/* If a second signal came before that, it has done our work.  */
	mov $1, %edx
	ptest %xmm5, %xmm5
	jnz .Lkeyed
	xor %edx, %edx

	/* If we are that second signal, the key is in a frame further out.  */
.Lexamine:
	mov CCFI_CONTEXT_FPREGS(%rsi), %r9
	cmpq $0, CCFI_FPREGS_XMM0 + 16 * 5(%r9)
	jne .Loutermost
	mov CCFI_CONTEXT_RIP(%rsi), %rax
	lea ccfi_signal_stubs(%rip), %rcx
	sub %rcx, %rax
	cmp $.Lblocked - ccfi_signal_stubs, %rax
	jae .Loutermost
	mov CCFI_CONTEXT_RSP(%rsi), %rsi
	add $8, %rsi
	jmp .Lexamine

.Loutermost:
	/* Where guarded assembly may have been running, only its page is sure
	   to have the key.  */
	call ccfi_guard_page
	test %r11d, %r11d
	jnz .Lkeyed
	.irp n, CCFI_KEY_REGISTERS
	movdqa CCFI_FPREGS_XMM0 + 16 * \n(%r9), %xmm\n
	.endr
	ccfi_key_code_end
.Lkeyed:
	call ccfi_conceal_frames

	/* A sandbox may have refused the first call.  */
	test %rbx, %rbx
	jnz 1f
	mov %rsp, %rsi
	xor %edx, %edx
	set_signal_mask
1:	pop %rax
	.cfi_adjust_cfa_offset -8
	mov %r12d, %edi
	mov %r13d, %ecx
	jmp ccfi_run_handler
	end_trampoline

	ccfi_begin ccfi_holds_key_p
	ccfi_key_code_begin
	movdqa 16 * 5(%rdi), %xmm4
	pxor %xmm5, %xmm4
	ptest %xmm4, %xmm4
	pxor %xmm4, %xmm4
	sete %al
	ret
	ccfi_end ccfi_holds_key_p

	ccfi_begin ccfi_scrub_key
	.irp n, CCFI_KEY_REGISTERS
	movdqa 16 * \n(%rdi), %xmm4
	pcmpeqq %xmm\n, %xmm4
	pandn 16 * \n(%rdi), %xmm4
	movdqa %xmm4, 16 * \n(%rdi)
	.endr
	pxor %xmm4, %xmm4
	ret
	ccfi_end ccfi_scrub_key

/* xmm4 may be a state in the middle of AES.  To read it would give the key
   away, and so would changing it and watching the result.  It gets a tag, which
   then picks the pad that hides it, as in the SIV mode.  */

	/* xmm4 = the tag of xmm0 for the rip in rsi.  */
	.macro tag_block
	ccfi_encrypt_fact CCFI_CLAIM_HIDDEN_TAG, %rsi, %rsi
	pxor %xmm0, %xmm4
	ccfi_encrypt
	movq %xmm4, %xmm4
	.endm

	/* xmm0 ^= the pad for that rip and the tag in rcx.  */
	.macro apply_pad
	ccfi_encrypt_fact CCFI_CLAIM_HIDDEN_PAD, %rsi, %rcx
	pxor %xmm4, %xmm0
	pxor %xmm4, %xmm4
	.endm

	ccfi_begin ccfi_hide_block
	movdqa 16 * 4(%rdi), %xmm0
	tag_block
	movdqa %xmm4, 16 * 5(%rdi)
	movq %xmm4, %rcx
	apply_pad
	movdqa %xmm0, 16 * 4(%rdi)
	ret
	ccfi_end ccfi_hide_block

	ccfi_begin ccfi_resume
	mov CCFI_CONTEXT_FPREGS(%rdi), %rax
	add $CCFI_FPREGS_XMM0, %rax
	movdqa 16 * 4(%rax), %xmm0
	mov 16 * 5(%rax), %rcx
	apply_pad
	tag_block
	movq %rcx, %xmm1
	pxor %xmm1, %xmm4
	ptest %xmm4, %xmm4
	pxor %xmm4, %xmm4
	jz 1f
	pxor %xmm0, %xmm0
	test %dl, %dl
	jnz 1f
	ret

1:	movdqa %xmm0, 16 * 4(%rax)
	.irp n, CCFI_KEY_REGISTERS
	movdqa %xmm\n, 16 * \n(%rax)
	.endr
	ccfi_key_code_end
	mov %rax, %fs:CCFI_TCB_STALE_KEY

	/* Code that steps itself would never get through the stub.  Its next
	   trap wipes the frame instead.  */
	testw $CCFI_TRAP_FLAG, CCFI_CONTEXT_FLAGS(%rdi)
	jnz 2f
	mov CCFI_CONTEXT_RIP(%rdi), %rcx
	mov %rcx, %fs:CCFI_TCB_RESUME_RIP
	mov CCFI_CONTEXT_RAX(%rdi), %rcx
	mov %rcx, %fs:CCFI_TCB_RESUME_RAX
	lea ccfi_resume_stub(%rip), %rcx
	mov %rcx, CCFI_CONTEXT_RIP(%rdi)
	mov %rax, CCFI_CONTEXT_RAX(%rdi)
2:	mov %rdi, %rsp
	.cfi_undefined %rip
	mov $SYS_rt_sigreturn, %eax
	syscall
	ud2
	ccfi_end ccfi_resume

/* sigreturn comes here with every register but rax and rip as the program had
   it.  The stack may have no room, so those two wait in the thread control
   block.  A signal that interrupts the stub finishes its work.  */
	.globl ccfi_resume_stub_end
	.hidden ccfi_resume_stub_end
	ccfi_begin ccfi_resume_stub
	.cfi_undefined %rip
	.irp n, 4, CCFI_KEY_REGISTERS
	movq $0, 16 * \n(%rax)
	movq $0, 16 * \n + 8(%rax)
	.endr
	movq $0, %fs:CCFI_TCB_STALE_KEY
	mov %fs:CCFI_TCB_RESUME_RAX, %rax
	jmp *%fs:CCFI_TCB_RESUME_RIP
ccfi_resume_stub_end:
	ccfi_end ccfi_resume_stub

	.section .note.GNU-stack, "", @progbits
