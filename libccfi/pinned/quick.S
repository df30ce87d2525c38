/* The quick paths that need the key, under abi=pinned.  See quick.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/entries/quick.h"
#include "libccfi/pinned/key.h"

	.set ELSEWHERE, 0

	.section .rodata.cst16, "aM", @progbits, 16
	.balign 16
.Lmac_bits:
	.quad -1 << CCFI_TAG_FIELD_BITS, 0

	.macro block_low value, bits
	movabs $\bits, %r11
	xor \value, %r11
	movq %r11, %xmm4
	.endm

	/* The rotation is that of ccfi_mac.  */
	.macro block_high value
	pinsrq $1, \value, %xmm4
	palignr $6, %xmm4, %xmm4
	.endm

	.macro expect tag:vararg
	movq \tag, %xmm2
	.endm

	.macro verify
	ccfi_encrypt
	pxor %xmm2, %xmm4
	ptest .Lmac_bits(%rip), %xmm4
	pxor %xmm4, %xmm4
	.endm

	.macro return_or miss
	jnz 1f
	ret
1:	jmp \miss
	.endm

	.macro compute
	ccfi_encrypt
	movq %xmm4, %r11
	.endm

	.macro jump_out condition, to
	j\condition \to
	.endm

	.text
	ccfi_begin __ccfi_load_function, exported
	quick_load CCFI_DOMAIN_FUNCTION
	ccfi_end __ccfi_load_function

	ccfi_begin __ccfi_load_vptr, exported
	quick_load CCFI_DOMAIN_VTABLE
	ccfi_end __ccfi_load_vptr

	ccfi_begin ccfi_load_by_access
	quick_load
	ccfi_end ccfi_load_by_access

	.globl ccfi_quick_callable
	.hidden ccfi_quick_callable
	ccfi_begin __ccfi_callable, exported
ccfi_quick_callable:
	quick_callable
	ccfi_end __ccfi_callable

	ccfi_begin __ccfi_seal, exported
	quick_seal
	ccfi_end __ccfi_seal

	ccfi_begin __ccfi_unseal, exported
	quick_unseal
	ccfi_end __ccfi_unseal

	.globl ccfi_quick_store
	.hidden ccfi_quick_store
	ccfi_begin __ccfi_store, exported
ccfi_quick_store:
	quick_store
	ccfi_end __ccfi_store

	ccfi_begin CCFI_VERIFY
	expect %rdx
	block_low %rdi, 0
	block_high %rsi
	verify
	ret
	ccfi_end CCFI_VERIFY

	.section .note.GNU-stack, "", @progbits
