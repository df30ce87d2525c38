/* Assembler macros for the key of abi=pinned: AES-128's eleven round keys, in
   xmm5 to xmm15.  A block is encrypted in xmm4 and nowhere else, since that is
   the register that the signal trampoline hides.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PINNED_KEY_H
#define CCFI_PINNED_KEY_H

#include "libccfi/include/abi.h"
#include "libccfi/tags/claims.h"

#include <asm/unistd.h>

#define CCFI_KEY_REGISTERS 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

/* clang-format off */
	.macro ccfi_encrypt
	pxor %xmm5, %xmm4
	.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14
	aesenc %xmm\n, %xmm4
	.endr
	aesenclast %xmm15, %xmm4
	.endm

	/* xmm4 = what ccfi_mac makes of ccfi_fact (CLAIM, SUBJECT, OBJECT).  */
	.macro ccfi_encrypt_fact claim, subject, object
	.pushsection .rodata.cst2, "aM", @progbits, 2
	.balign 2
.Lclaim\@:
	.short \claim << 3 | 7
	.popsection
	movq \object, %xmm4
	pinsrq $1, \subject, %xmm4
	pslldq $2, %xmm4
	pinsrw $0, .Lclaim\@(%rip), %xmm4
	ccfi_encrypt
	.endm

	.macro ccfi_begin name, visibility=hidden
	.globl \name
	.ifc \visibility, hidden
	.hidden \name
	.endif
	.type \name, @function
	.p2align 4
\name:
	.cfi_startproc
	.endm

	.macro ccfi_end name
	.cfi_endproc
	.size \name, . - \name
	.endm

	/* These tell ccfi-check that the code between them is meant to handle
	   the key.  The displacement spells CCFI.  */
	.macro ccfi_key_code_begin
	nopl 0x49464343(%rax)
	.endm

	.macro ccfi_key_code_end
	nopl 0x49464343(%rcx)
	.endm

	/* Print TEXT and exit, with no need of the key or of relocation.  */
	.macro ccfi_exit_with text
	.pushsection .rodata
.Ltext\@:
	.ascii "ccfi: \text\n"
.Ltext_end\@:
	.popsection
	mov $__NR_write, %eax
	mov $2, %edi
	lea .Ltext\@(%rip), %rsi
	mov $.Ltext_end\@ - .Ltext\@, %edx
	syscall
.Lexit\@:
	mov $__NR_exit_group, %eax
	mov $127, %edi
	syscall
	jmp .Lexit\@
	.endm
/* clang-format on */

#endif
