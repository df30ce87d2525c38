/* The loose check of a target that was spilled, made when the arguments of its
   call are in place.  See abi.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/entries/save-registers.h"

#include <cet.h>

	.macro recheck name, kind
	.globl \name
	.type \name, @function
\name:
	.cfi_startproc
	endbr64
	save_registers
	mov %r11, %rdi
	mov 8(%rbp), %rsi
	call_keeping_vectors ccfi_recheck, \kind
	mov %rax, %r11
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
