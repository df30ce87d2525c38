/* The stubs that stand in for bad function pointers.  Their addresses are
   even, so that none looks like a pointer to a virtual method.
   SPDX-License-Identifier: MIT  */

#include "refusals.h"

#include <cet.h>

	.text
	.balign CCFI_REFUSAL_SIZE
	.globl ccfi_refusal_stubs
	.hidden ccfi_refusal_stubs
	.type ccfi_refusal_stubs, @function
ccfi_refusal_stubs:
	.cfi_startproc
	.set .Lindex, 0
	.rept CCFI_REFUSAL_COUNT
	endbr64
	mov $.Lindex, %edi
	jmp ccfi_refusal_called
	.balign CCFI_REFUSAL_SIZE, 0xcc
	.set .Lindex, .Lindex + 1
	.endr
	.cfi_endproc
	.size ccfi_refusal_stubs, . - ccfi_refusal_stubs

	.section .note.GNU-stack, "", @progbits
