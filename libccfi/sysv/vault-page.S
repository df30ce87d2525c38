/* The vault's page, as a placeholder and as the template of the real thing.
   SPDX-License-Identifier: MIT  */

#include "../abi.h"
#include "vault.h"

#include <cet.h>

	.section .text.ccfi_vault, "ax", @progbits

	.macro label name
	.globl \name
	.hidden \name
\name:
	.endm

/* The placeholder signs with zero and accepts everything.  It serves code
   that runs before start-up, and mode=off.  */

	.macro placeholder index, name
	.org ccfi_vault + \index * CCFI_VAULT_STRIDE, 0xcc
	.globl \name
	.type \name, @function
	.size \name, CCFI_VAULT_STRIDE
\name:
	endbr64
	.endm

	.balign 4096
	label ccfi_vault
	/* No routine moves rsp, so one unwind entry fits both versions.  */
	.cfi_startproc
	placeholder 0, CCFI_SYSV_SIGN_RETURN
	ret
	placeholder 1, CCFI_SYSV_CHECK_RETURN
	ret
	placeholder 2, ccfi_vault_sign
	.hidden ccfi_vault_sign
	mov $0, %r11d
	ret
	placeholder 3, ccfi_vault_verify
	.hidden ccfi_vault_verify
	xor %r11d, %r11d
	ret
	.balign 4096, 0xcc
	.cfi_endproc

/* The template runs one page below the place where it is assembled.  */
#define MOVED 4096

	.pushsection .rodata
	.balign 2
	label ccfi_vault_key_offsets
	.popsection

	/* Load one third of the key, and note where the immediate is.  */
	.macro key_word
	movabs $0, %r11
1:	.pushsection .rodata
	.short 1b - 8 - ccfi_vault_template
	.popsection
	.endm

	/* Turn the block in xmm13 into its MAC, in the low half of xmm14.
	   The high half is cleared, since k2 does not cover it.  */
	.macro mac
	key_word
	movq %r11, %xmm14
	key_word
	pinsrq $1, %r11, %xmm14
	pxor %xmm13, %xmm14
	.irp round, 0, 1, 2, 3, 4, 5, 6, 7, 8
	aesenc ccfi_state + 16 * \round + MOVED(%rip), %xmm14
	.endr
	key_word
	movq %r11, %xmm13
	aesenclast ccfi_state + 16 * 9 + MOVED(%rip), %xmm14
	pxor %xmm13, %xmm14
	movq %xmm14, %xmm14
	pxor %xmm13, %xmm13
	.endm

	/* Complete the block whose low half in xmm13 is a return address: 48
	   bits of that, 48 of rbp, and 32 of rsp.  The alignment of rsp
	   supplies the domain, 0.  Nothing here changes the flags.  */
	.macro return_block
	pinsrq $1, %rbp, %xmm13
	pinsrw $3, %esp, %xmm13
	mov %esp, %r11d
	bswap %r11d
	pinsrw $7, %r11d, %xmm13
	.endm

	.macro routine index
	.org ccfi_vault_template + \index * CCFI_VAULT_STRIDE, 0xcc
	endbr64
	.endm

	label ccfi_vault_template
	routine 0		/* Sign a return address.  */
	movdqa %xmm15, %xmm13
	return_block
	mac
	mov $0, %r11d
	ret

	routine 1		/* Check a return address.  */
	movq 8(%rsp), %xmm13
	return_block
	mac
	pxor %xmm15, %xmm14
	movq %xmm14, %r11
	pxor %xmm14, %xmm14
	test %r11, %r11
	mov $0, %r11d
	{disp32} jnz .Lreturn_failed + MOVED
	ret

	routine 2		/* r11 = the MAC of rdi and rsi.  */
	movq %rdi, %xmm13
	pinsrq $1, %rsi, %xmm13
	mac
	movq %xmm14, %r11
	pxor %xmm14, %xmm14
	ret

	routine 3		/* ZF = whether rdx is their tag.  */
	movq %rdi, %xmm13
	pinsrq $1, %rsi, %xmm13
	mac
	movq %xmm14, %r11
	pxor %xmm14, %xmm14
	xor %rdx, %r11
	shr $CCFI_TAG_FIELD_BITS, %r11
	mov $0, %r11d
	ret
	.org ccfi_vault_template + CCFI_VAULT_ROUTINES * CCFI_VAULT_STRIDE, 0xcc

	/* The template's own jump can only be to a label in this section.  */
.Lreturn_failed:
	.cfi_startproc
	jmp ccfi_return_failed
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
