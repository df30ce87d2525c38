/* Stacks for the runtime's slow work.  Signals are blocked meanwhile: the
   kernel would take the alternate stack for free, and start again at its top.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/spare-stack.h"

#include "libccfi/support/secrets.h"

#include <cet.h>
#include <sys/syscall.h>

#define SIG_SETMASK 2
#define STACK_COUNT 8
#define STACK_BITS 14

	.macro function name
	.globl \name
	.hidden \name
	.type \name, @function
\name:
	.cfi_startproc
	.endm

	.macro end name
	.cfi_endproc
	.size \name, . - \name
	.endm

	/* Exchange the signal mask with the word at MASK.  */
	.macro swap_signal_mask mask
	mov $SYS_rt_sigprocmask, %eax
	mov $SIG_SETMASK, %edi
	lea \mask, %rsi
	mov %rsi, %rdx
	mov $8, %r10d
	syscall
	.endm

	.bss
	.balign 16
stacks:
	.zero STACK_COUNT << STACK_BITS
stacks_in_use:
	.zero 4
	/* Until this is set there may be no thread-local storage.  */
	.globl ccfi_stack_floor_known
	.hidden ccfi_stack_floor_known
ccfi_stack_floor_known:
	.zero 1

	.section .tbss, "awT", @nobits
	.balign 8
	.type stack_floor, @tls_object
stack_floor:
	.zero 8

	.text
	function ccfi_note_stack_floor
	mov stack_floor@gottpoff(%rip), %rax
	mov %rdi, %fs:(%rax)
	movb $1, ccfi_stack_floor_known(%rip)
	ret
	end ccfi_note_stack_floor

	function ccfi_on_spare_stack
	mov %rdi, %r11
	mov %rsi, %rdi
	jmp .Lswitch
	end ccfi_on_spare_stack

	function ccfi_test_with_room
	mov %rdi, %r11
	mov %rsi, %rdi
	cmpb $0, ccfi_stack_floor_known(%rip)
	jne ccfi_call_with_room
	notrack jmp *%r11
	end ccfi_test_with_room

/* Call r11, which has up to six arguments and its result in rax and rdx.  */
	function ccfi_call_with_room
	mov stack_floor@gottpoff(%rip), %r10
	mov %fs:(%r10), %r10
	neg %r10
	add %rsp, %r10
	cmp $CCFI_STACK_ROOM, %r10
	jb .Lswitch
	notrack jmp *%r11

.Lswitch:
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	push %rbx
	.cfi_rel_offset %rbx, -8
	push $-1
	mov %r11, %rbx
	.irp name, rdi, rsi, rdx, rcx
	push %\name
	.endr
	swap_signal_mask -16(%rbp)
	.irp name, rcx, rdx, rsi, rdi
	pop %\name
	.endr
	mov %rbx, %r11

	/* With none free, the caller's own stack must do.  A gate's registers
	   belong on no other.  */
	mov $STACK_COUNT, %ebx
	jump_if_in_gate 3f
	xor %ebx, %ebx
1:	lock btsl %ebx, stacks_in_use(%rip)
	jnc 2f
	inc %ebx
	cmp $STACK_COUNT, %ebx
	jb 1b
	jmp 3f
2:	lea 1(%rbx), %eax
	shl $STACK_BITS, %eax
	lea stacks(%rip), %r10
	lea (%r10,%rax), %rsp
3:	notrack call *%r11
	lea -16(%rbp), %rsp
	lock btrl %ebx, stacks_in_use(%rip)

	mov %rax, %r8
	mov %rdx, %r9
	swap_signal_mask (%rsp)
	mov %r8, %rax
	mov %r9, %rdx
	mov -8(%rbp), %rbx
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbx
	.cfi_restore %rbp
	ret
	end ccfi_call_with_room

	.section .note.GNU-stack, "", @progbits
