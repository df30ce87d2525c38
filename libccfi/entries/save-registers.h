/* Assembler macros for calling C from a place where every register is in use.
   They keep all but the flags and, unless told, the upper parts of vectors.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SAVE_REGISTERS_H
#define CCFI_SAVE_REGISTERS_H

#include "libccfi/support/spare-stack.h"

#ifndef __ASSEMBLER__

/* What save_registers leaves on the stack, up to the return address.  */
struct ccfi_saved_registers
{
  uintptr_t rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp, caller;
};

#else

/* clang-format off */
	.macro save_registers
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	push %\name
	.endr
	and $-16, %rsp
	.endm

	/* Call FUNCTION, which has up to three arguments.  The vectors that can
	   carry the program's are of the KIND xmm, ymm or zmm.  */
	.macro call_keeping_vectors function, kind=xmm
	lea \function(%rip), %rcx
	call_with_room ccfi_keep_\kind
	.endm

	/* All but r11, which is then on top of the stack.  */
	.macro restore_registers
	lea -9 * 8(%rbp), %rsp
	.irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10
	pop %\name
	.endr
	.endm

	.macro leave_frame
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	.endm
/* clang-format on */

#endif /* __ASSEMBLER__ */
#endif
