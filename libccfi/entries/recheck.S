/* The loose check of a target that was spilled, made when the arguments of its
   call are in place.  See abi.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/entries/quick.h"
#include "libccfi/entries/save-registers.h"

#include <cet.h>

	.set ELSEWHERE, 0

	/* A store or load of each vector that CCFI_VERIFY changes.  */
	.macro each_verify_vector direction
	.set .Lplace, 0
	.irp n, CCFI_VERIFY_VECTORS
	.ifc \direction, store
	movaps %xmm\n, .Lplace(%rsp)
	.else
	movaps .Lplace(%rsp), %xmm\n
	.endif
	.set .Lplace, .Lplace + 16
	.endr
	.endm

	/* Go to KNOWN if the cache has the fact that rax is callable as the type
	   that follows our call.  The counters and Memcheck are left to C.  */
	.macro if_known_callable known
	movzbl ccfi_state + CCFI_STATE_UNDER_VALGRIND(%rip), %edx
	or ccfi_state + CCFI_STATE_COUNTERS(%rip), %rdx
	jnz 1f
	cmp ccfi_address_limit(%rip), %rax
	jae 1f
	mov 8(%rbp), %r8
	mov CCFI_RECHECK_TYPE_OFFSET(%r8), %r8d
	sub $32, %rsp
	each_verify_vector store
	test_callable
	each_verify_vector load
	jz \known
1:
	.endm

	.macro recheck name, kind
	.globl \name
	.type \name, @function
\name:
	.cfi_startproc
	endbr64
	save_registers
	mov %r11, %rax
	if_known_callable 2f
	mov %rax, %rdi
	mov 8(%rbp), %rsi
	call_keeping_vectors ccfi_recheck, \kind
2:	mov %rax, %r11
	restore_registers
	leave_frame
	ret
	.cfi_endproc
	.size \name, . - \name
	.endm

	.text
	recheck CCFI_RECHECK_XMM, xmm
	recheck CCFI_RECHECK_YMM, ymm
	recheck CCFI_RECHECK_ZMM, zmm

	.section .note.GNU-stack, "", @progbits
