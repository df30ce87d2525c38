/* Assembler macros for calling C from a place where every register is in use.
   They keep all but the flags and, unless told, the upper parts of vectors.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SAVE_REGISTERS_H
#define CCFI_SAVE_REGISTERS_H

/* clang-format off */
	/* A store or load of each vector.  Those that can carry arguments are
	   of the KIND xmm, ymm or zmm.  No C touches the pinned key.  */
	.macro each_vector direction, kind
#ifdef __CCFI_PINNED__
	.irp n, 0, 1, 2, 3
#else
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	move_vector \direction, xmm, \n
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
#endif
	move_vector \direction, \kind, \n
	.endr
	.endm

	.macro move_vector direction, kind, n
	.ifc \direction\kind, storexmm
	movaps %xmm\n, 64 * \n(%rsp)
	.else; .ifc \direction\kind, loadxmm
	movaps 64 * \n(%rsp), %xmm\n
	.else; .ifc \direction, store
	vmovaps %\kind\n, 64 * \n(%rsp)
	.else
	vmovaps 64 * \n(%rsp), %\kind\n
	.endif; .endif; .endif
	.endm

	.macro save_registers kind=xmm
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	push %\name
	.endr
	sub $16 * 64, %rsp
	and $-64, %rsp
	each_vector store, \kind
	.endm

	/* All but r11, which is then on top of the stack.  */
	.macro restore_registers kind=xmm
	each_vector load, \kind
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

#endif
