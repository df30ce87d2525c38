/* Clearing the key before guarded assembly, and fetching it afterwards.
   SPDX-License-Identifier: MIT  */

#include "libccfi/pinned/key.h"

/* The page is a routine that loads the key and sets r11 to 1.  Its placeholder
   sets r11 to 0.  Both have a ret at offset 3, since a thread may be there
   when one replaces the other.  */

	.section .text.ccfi_guard_page, "ax", @progbits
	.balign 4096
	ccfi_begin ccfi_guard_page
	xor %r11d, %r11d
	ret
	.balign 4096, 0xcc
	ccfi_end ccfi_guard_page

	.section .rodata
.Ltemplate:
	jmp 1f
	int3
	ret
1:	.irp n, CCFI_KEY_REGISTERS
	movabs $0, %r11
.Llow\n:
	movq %r11, %xmm\n
	movabs $0, %r11
.Lhigh\n:
	pinsrq $1, %r11, %xmm\n
	.endr
	mov $1, %r11d
	ret
.Ltemplate_end:

	.text
	ccfi_begin ccfi_write_guard_page
	mov %rdi, %rax
	lea .Ltemplate(%rip), %rsi
	mov $.Ltemplate_end - .Ltemplate, %ecx
	rep movsb
	ccfi_key_code_begin
	.irp n, CCFI_KEY_REGISTERS
	movlps %xmm\n, .Llow\n - 8 - .Ltemplate(%rax)
	movhps %xmm\n, .Lhigh\n - 8 - .Ltemplate(%rax)
	.endr
	ccfi_key_code_end
	ret
	ccfi_end ccfi_write_guard_page

	ccfi_begin ccfi_guard_ready_p
	call ccfi_guard_page
	mov %r11d, %eax
	ret
	ccfi_end ccfi_guard_ready_p

	.globl ccfi_guard_clearing, ccfi_guard_clearing_end
	.hidden ccfi_guard_clearing, ccfi_guard_clearing_end
	ccfi_begin CCFI_GUARD_ENTER, default
ccfi_guard_clearing:
	ccfi_key_code_begin
	.irp n, 4, CCFI_KEY_REGISTERS
	pxor %xmm\n, %xmm\n
	.endr
	ccfi_key_code_end
ccfi_guard_clearing_end:
	ret
	ccfi_end CCFI_GUARD_ENTER

	ccfi_begin CCFI_GUARD_LEAVE, default
	call ccfi_guard_page
	test %r11d, %r11d
	jz 1f
	ret
1:	ccfi_exit_with "a ccfi_guarded function was called before the constructors ran, and the key is lost"
	ccfi_end CCFI_GUARD_LEAVE

	.section .note.GNU-stack, "", @progbits
