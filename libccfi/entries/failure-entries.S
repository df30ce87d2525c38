/* Where hardened code arrives when a check has failed.  In audit mode it goes
   on afterwards, so every register is kept but the pinned xmm4.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/report/refusals.h"
#include "libccfi/entries/routine.h"
#include "libccfi/entries/save-registers.h"

#include <cet.h>

	.text
	.globl CCFI_RETURN_FAILED, ccfi_return_failed
	.hidden ccfi_return_failed
	.type CCFI_RETURN_FAILED, @function
CCFI_RETURN_FAILED:
ccfi_return_failed:
	.cfi_startproc
	endbr64
	save_registers
	mov 8(%rbp), %rdi
	lea 16(%rbp), %rsi
	call_keeping_vectors ccfi_report_return
	restore_registers
	pop %r11
	leave_frame
	ret
	.cfi_endproc
	.size CCFI_RETURN_FAILED, . - CCFI_RETURN_FAILED

	/* Call FUNCTION with r11 and the caller's address.  */
	.macro jump_entry name, function
	begin \name, exported
	save_registers
	mov %r11, %rdi
	mov 8(%rbp), %rsi
	call_keeping_vectors \function
	restore_registers
	pop %r11
	leave_frame
	ret
	end \name
	.endm

	jump_entry CCFI_INDEX_FAILED, ccfi_report_index
	jump_entry CCFI_GOTO_MISSED, ccfi_check_goto

/* The stubs that stand in for bad function pointers.  Their addresses are
   even, so that none looks like a pointer to a virtual method.  */

	.balign CCFI_REFUSAL_SIZE
	.globl ccfi_refusal_stubs
	.hidden ccfi_refusal_stubs
	.type ccfi_refusal_stubs, @function
ccfi_refusal_stubs:
	.cfi_startproc
	.set .Lindex, 0
	.rept CCFI_REFUSAL_COUNT
	endbr64
	mov $.Lindex, %r11d
	jmp .Lrefused
	.balign CCFI_REFUSAL_SIZE, 0xcc
	.set .Lindex, .Lindex + 1
	.endr
.Lrefused:
	save_registers
	mov %r11, %rdi
	call_keeping_vectors ccfi_refusal_called
	mov %rax, %r11
	restore_registers
	leave_frame
	notrack jmp *%r11
	.cfi_endproc
	.size ccfi_refusal_stubs, . - ccfi_refusal_stubs

	.section .note.GNU-stack, "", @progbits
