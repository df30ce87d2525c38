/* What code that was built with "stats" calls before each return MAC and each
   quick path.  See abi.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/include/format.h"
#include "libccfi/entries/routine.h"
#include "libccfi/entries/save-registers.h"

	.text
	begin CCFI_COUNT_RETURN, exported
	pushfq
	.cfi_adjust_cfa_offset 8
	cmpq $0, ccfi_state + CCFI_STATE_COUNTERS(%rip)
	je 1f
	push %rax
	.cfi_adjust_cfa_offset 8
	mov ccfi_state + CCFI_STATE_COUNTERS(%rip), %rax
	lock incq (%rax)
	pop %rax
	.cfi_adjust_cfa_offset -8
1:	popfq
	.cfi_adjust_cfa_offset -8
	ret
	end CCFI_COUNT_RETURN

	/* Call ccfi_observe_NAME with a struct ccfi_saved_registers.  */
	.macro count name
	begin __ccfi_count_\name, exported
	cmpq $0, ccfi_state + CCFI_STATE_COUNTERS(%rip)
	jne 1f
	ret
1:	save_registers
	lea -9 * 8(%rbp), %rdi
	call_keeping_vectors ccfi_observe_\name
	restore_registers
	pop %r11
	leave_frame
	ret
	end __ccfi_count_\name
	.endm

	.irp name, callable, load, load_method, redirect_callable, seal, store
	count \name
	.endr

	.section .note.GNU-stack, "", @progbits
