/* The vault's page, as a placeholder and as the template of the real thing.

   Whatever depends on the key stays in r11, xmm13 and xmm14, and each routine
   keeps its inputs to the end.  So the signal trampoline can wipe those three
   and start the routine again.

   Programs search and mprotect their modules' text, and collectors scan their
   data, so the vault lies among the constants.  Hardened code calls its
   "doors".  In libccfi.so they are the vault itself, whose placeholder becomes
   executable while the library is relocated.  Nothing runs that early in a
   static program, so there the doors are a page of text: the placeholder at
   first, and then a jump to each routine.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/entries/quick.h"
#include "libccfi/sysv/vault.h"

#include <cet.h>

/* The template runs one page below the place where it is assembled.  */
	.set ELSEWHERE, 4096

	.macro label name
	.globl \name
	.hidden \name
\name:
	.endm

	.macro vault_part
	.section .rodata.ccfi_vault, "a", @progbits
	.subsection 0
	.endm

	.macro template_part
	.section .rodata.ccfi_vault, "a", @progbits
	.subsection 1
	.endm

	.macro placeholder_part
#ifdef CCFI_SHARED
	vault_part
#else
	.section .text.ccfi_vault_doors, "ax", @progbits
#endif
	.endm

#ifdef CCFI_SHARED
	.type open_placeholder, @gnu_indirect_function
	.text
open_placeholder:
	endbr64
	jmp ccfi_vault_open_placeholder
	.section .data.rel.ro.ccfi_vault, "awR", @progbits
	.balign 8
	.quad open_placeholder
#endif

	.section .rodata.ccfi_vault_keys, "a"
	.balign 2
	label ccfi_vault_key_places
	.section .rodata.ccfi_vault_starts, "a"
	label ccfi_vault_starts
	.section .rodata.ccfi_vault_detours, "a"
	.balign 4
	label ccfi_vault_detours

	/* No routine moves rsp, so one unwind entry fits all versions.  */
	vault_part
	.balign 4096
	label ccfi_vault
#ifndef CCFI_SHARED
	.type ccfi_vault, @function
	.size ccfi_vault, 4096
	.cfi_startproc
	.fill 4096, 1, 0xcc
	.cfi_endproc
#endif
	placeholder_part
	.balign 4096
	label ccfi_vault_doors
	.cfi_startproc
	template_part
	label ccfi_vault_template
	.set .Lnext, 0

	/* Start a routine of SIZE bytes at most.  Its STAND_BY signs with zero
	   or accepts anything, before start-up and under mode=off.  */
	.macro routine name, size, stand_by=ret
	.section .rodata.ccfi_vault_starts
	.fill \size / CCFI_VAULT_UNIT, 1, .Lnext / CCFI_VAULT_UNIT
	placeholder_part
	.org ccfi_vault_doors + .Lnext, 0xcc
	.globl \name
	.type \name, @function
	.size \name, \size
\name:
	endbr64
	\stand_by
	template_part
	.org ccfi_vault_template + .Lnext, 0xcc
	endbr64
	/* Start-up puts the store here that ends a restartable sequence.  */
	.nops CCFI_VAULT_RSEQ_STORE_SIZE, 7
	.set .Lnext, .Lnext + \size
	.endm

	/* Under Valgrind, go from here to the slow path TO.  */
	.macro detour to
.Lfrom\@:
	.pushsection .rodata.ccfi_vault_detours
	.long .Lfrom\@ - ccfi_vault_template, \to - .
	.popsection
	.endm

	/* r11 = BITS ^ that WORD of the key, which start-up puts in.  */
	.macro key_word word, bits=0
	movabs $\bits, %r11
.Lafter\@:
	.pushsection .rodata.ccfi_vault_keys
	.short .Lafter\@ - 8 - ccfi_vault_template, \word
	.popsection
	.endm

	.macro jump_out condition, to
	{disp32} j\condition \to + ELSEWHERE
	.endm

/* The block goes into xmm14 with the key added.  A copy in xmm13 takes the
   place of the last round key.  */

	.macro block_low value, bits=0
	key_word 0, \bits
	xor \value, %r11
	movq %r11, %xmm14
	.endm

	.macro block_high value
	key_word 1
	xor \value, %r11
	pinsrq $1, %r11, %xmm14
	.endm

	/* Take the whole block from xmm13.  This keeps the flags.  */
	.macro block_in_vector
	key_word 0
	movq %r11, %xmm14
	key_word 1
	pinsrq $1, %r11, %xmm14
	pxor %xmm13, %xmm14
	.endm

	/* What this leaves in xmm14 is no secret if the block is genuine.  */
	.macro rounds
	movaps %xmm14, %xmm13
	.irp round, 0, 1, 2, 3, 4, 5, 6, 7, 8
	aesenc ccfi_state + 16 * \round + ELSEWHERE(%rip), %xmm14
	.endr
	aesenclast %xmm13, %xmm14
	xorps %xmm13, %xmm13
	.endm

	.macro compute
	rounds
	movq %xmm14, %r11
	xorps %xmm14, %xmm14
	.endm

	.macro expect tag:vararg
	movq \tag, %xmm15
	.endm

	.macro verify
	rounds
	pxor %xmm15, %xmm14
	movq %xmm14, %r11
	shr $CCFI_TAG_FIELD_BITS, %r11
	.endm

	/* This keeps the flags.  */
	.macro wipe
	mov $0, %r11d
	xorps %xmm14, %xmm14
	.endm

/* A return block has 48 bits of the address, 48 of rbp, and 32 of the slot's
   address less 8.  That is aligned, and so supplies the domain, 0.  */

	/* Complete one in xmm13, from that address in r11.  */
	.macro add_stack_pointer
	pinsrw $3, %r11d, %xmm13
	bswap %r11d
	pinsrw $7, %r11d, %xmm13
	.endm

	/* Make one in xmm14, for the slot that is ABOVE rsp.  This spares the vector
	   units, which the rounds keep busy.  */
	.macro return_block above
	lea \above - 8(%rsp), %r10
	shl $48, %r10
	xor \above(%rsp), %r10
	block_low %r10
	lea \above - 8(%rsp), %r11d
	bswap %r11d
	mov %rbp, %r10
	shl $16, %r10
	mov %r11w, %r10w
	ror $16, %r10
	block_high %r10
	.endm

/* A plain one has a detail of 1, the address, and 32 bits of the slot's.  */
	.set PLAIN, 1 << CCFI_BLOCK_DETAIL_SHIFT

	.macro plain_block above
	block_low \above(%rsp), PLAIN
	lea \above(%rsp), %r10d
	block_high %r10
	.endm

	.macro return_tag
	rounds
	mov $0, %r11d
	ret
	.endm

	.macro return_or failure
	jnz 1f
	ret
1:	wipe
	jump_out mp, \failure
	.endm

	.macro compare_return_tag failure=ccfi_return_failed
	rounds
	movq %xmm14, %r11
	xor %r9, %r11
	return_or \failure
	.endm

	.macro sign_nothing
	mov $0, %r11d
	ret
	.endm

	.macro accept_anything
	xor %r11d, %r11d
	ret
	.endm

/* The most frequent come first, where each starts a cache line.  */

	routine CCFI_SYSV_RETURN_PLAIN, 192
	plain_block 0
	compare_return_tag ccfi_last_return_failed

	routine CCFI_SYSV_CHECK_PLAIN, 192
	plain_block 8
	compare_return_tag

	routine __ccfi_load_vptr, 384
	detour ccfi_load_missed
	quick_load CCFI_DOMAIN_VTABLE

	routine __ccfi_load_function, 400
	detour ccfi_load_missed
	quick_load CCFI_DOMAIN_FUNCTION

	routine CCFI_SYSV_RETURN, 224
	return_block 0
	compare_return_tag ccfi_last_return_failed

	routine CCFI_SYSV_CHECK_RETURN, 224
	return_block 8
	compare_return_tag

	routine CCFI_SYSV_SIGN_PLAIN, 192
	key_word 0, PLAIN
	movq %r11, %xmm14
	mov %r10d, %r10d
	block_high %r10
	pxor %xmm15, %xmm14
	compute
	label ccfi_vault_sampler
	subb $256 / CCFI_CACHE_SAMPLING, ccfi_shared_countdown + ELSEWHERE(%rip)
	.nops CCFI_VAULT_SAMPLER_SIZE - 7
	jump_out z, ccfi_cache_tag
	ret
	.globl ccfi_sign_plain
	.hidden ccfi_sign_plain
	.set ccfi_sign_plain, CCFI_SYSV_SIGN_PLAIN

	routine CCFI_SYSV_LATE_SIGN_RETURN, 192
	movaps %xmm11, %xmm13
	lea -8(%r10), %r11d
	add_stack_pointer
	block_in_vector
	return_tag

	routine CCFI_SYSV_SIGN_RETURN, 208
	movaps %xmm15, %xmm13
	pinsrq $1, %rbp, %xmm13
	mov %esp, %r11d
	add_stack_pointer
	block_in_vector
	return_tag

	routine CCFI_SYSV_CAREFUL_CHECK_RETURN, 224
	movq 8(%rsp), %xmm13
	pinsrq $1, %rbp, %xmm13
	mov %esp, %r11d
	add_stack_pointer
	block_in_vector
	rounds
	pxor %xmm15, %xmm14
	movq %xmm14, %r11
	test %r11, %r11
	return_or ccfi_return_failed

	.hidden ccfi_load_by_access
	routine ccfi_load_by_access, 384
	quick_load

	routine __ccfi_callable, 256
	detour ccfi_callable_missed
	quick_callable
	.globl ccfi_quick_callable
	.hidden ccfi_quick_callable
	.set ccfi_quick_callable, __ccfi_callable

	routine __ccfi_seal, 176
	quick_seal

	routine __ccfi_unseal, 208
	quick_unseal

	routine __ccfi_store, 272, "jmp ccfi_store_missed"
	detour ccfi_store_missed
	quick_store
	.globl ccfi_quick_store
	.hidden ccfi_quick_store
	.set ccfi_quick_store, __ccfi_store

	/* r11 = the MAC of rdi and rsi.  */
	.hidden ccfi_vault_sign
	routine ccfi_vault_sign, 176, sign_nothing
	block_low %rdi
	block_high %rsi
	compute
	ret

	/* ZF = whether rdx is their tag.  */
	.hidden ccfi_vault_verify
	routine ccfi_vault_verify, 192, accept_anything
	block_low %rdi
	block_high %rsi
	rounds
	movq %xmm14, %r11
	xor %rdx, %r11
	shr $CCFI_TAG_FIELD_BITS, %r11
	wipe
	ret

	.org ccfi_vault_template + CCFI_VAULT_SIZE, 0xcc
	.if .Lnext != CCFI_VAULT_SIZE
	.error "CCFI_VAULT_SIZE is not the sum of the routines' sizes"
	.endif
	placeholder_part
	.org ccfi_vault_doors + 4096, 0xcc
	.cfi_endproc
	.section .rodata.ccfi_vault_keys
	label ccfi_vault_key_places_end
	.section .rodata.ccfi_vault_detours
	label ccfi_vault_detours_end

	.section .note.GNU-stack, "", @progbits
