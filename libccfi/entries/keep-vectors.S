/* Calling the C function in rcx with the vector registers saved.  That takes
   more room than a handler's stack may have, so it is a routine of its own.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/variant.h"

#include <cet.h>

	/* A store or load of each vector.  Those that can carry arguments are
	   of the KIND xmm, ymm or zmm.  No C touches the pinned key.  */
	.macro each_vector direction, kind
	.irp n, CCFI_OTHER_VECTORS
	.ifnb \n
	move_vector \direction, xmm, \n
	.endif
	.endr
	.irp n, CCFI_ARGUMENT_VECTORS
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

	.macro keep kind
	.globl ccfi_keep_\kind
	.hidden ccfi_keep_\kind
	.type ccfi_keep_\kind, @function
ccfi_keep_\kind:
	.cfi_startproc
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub $16 * 64, %rsp
	and $-64, %rsp
	each_vector store, \kind
	notrack call *%rcx
	each_vector load, \kind
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.cfi_endproc
	.size ccfi_keep_\kind, . - ccfi_keep_\kind
	.endm

	.text
	keep xmm
	keep ymm
	keep zmm

	.section .note.GNU-stack, "", @progbits
