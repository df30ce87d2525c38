/* Assembler macros for the quick paths of the light routines, which abi.h
   describes.  A quick path succeeds or changes nothing, and leaves every other
   case to the C routine named *_slowly.  It may use r10 and r11.

   Those that need the key are written in terms of these, from the ABI:

     block_low VALUE, BITS   the block's low half is VALUE ^ BITS
     block_high VALUE        its high half; this must follow
     expect TAG              before those: the tag to compare with
     verify                  ZF = whether the MAC matches that
     compute                 r11 = the MAC
     jump_out CONDITION, TO  go on outside the key's code

   ELSEWHERE is what to add to an address that is relative to rip.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_QUICK_H
#define CCFI_QUICK_H

#include "libccfi/report/refusals.h"
#include "libccfi/support/hashes.h"
#include "libccfi/tags/claims.h"

/* The C headers' facts.  quick-checks.c holds us to them.  */
#define QUICK_ADDRESS_BITS 47
#define QUICK_LOWEST_MAPPING 0x10000
#define QUICK_DOMAIN_FUNCTION 1
#define QUICK_DOMAIN_METHOD 2
#define QUICK_DOMAIN_VTABLE 3
#define QUICK_DOMAIN_LOOSE 4
#define QUICK_DOMAIN_RUNTIME 7
#define QUICK_DOMAIN_SHIFT 17
#define QUICK_CLASS_SHIFT 20
#define QUICK_CLASS_LOOSE 3
#define QUICK_CLASS_READ_ONLY 4
#define QUICK_VERIFIED 0x1000000
#define QUICK_CALLABLE_FACT 0x27 /* The claim and the domain.  */
#define QUICK_DATA_PLANES 12	 /* Offsets in struct ccfi_tables...  */
#define QUICK_ROOT 80
#define QUICK_CALLABLE_TAGS (QUICK_ROOT + 0x40000)
#define QUICK_NO_STAND_IN 160 /* ...and in struct ccfi_state.  */
#define QUICK_UNDER_VALGRIND (QUICK_NO_STAND_IN + (1 << CCFI_STAND_IN_BITS))

#ifdef __ASSEMBLER__
/* clang-format off */
	.macro tables_in register
#ifdef __CCFI_PINNED__
	mov _dl_ccfi_tables@GOTPCREL(%rip), \register
	add (\register), \register
#else
	lea ccfi_own_tables + ELSEWHERE(%rip), \register
#endif
	.endm

	/* Turn the tables in r10 into the leaf for ADDRESS, which must be a
	   user address.  Do MISSING, with ZF set, if there is none.  */
	.macro find_leaf address, missing:vararg
	mov \address, %r11
	shr $36, %r11
	mov QUICK_ROOT(%r10,%r11,8), %r10
	.irp shift, 24, 12
	test %r10, %r10
	\missing
	mov \address, %r11
	shr $\shift, %r11
	and $0xfff, %r11d
	mov (%r10,%r11,8), %r10
	.endr
	test %r10, %r10
	\missing
	.endm

	/* ZF = whether both are user addresses.  */
	.macro test_addresses first, second
	mov \first, %r11
	or \second, %r11
	shr $QUICK_ADDRESS_BITS, %r11
	.endm

	/* CF = whether rax is a stub, and then r11 = its offset.  */
	.macro test_stub
	lea ccfi_refusal_stubs + ELSEWHERE(%rip), %r10
	mov %rax, %r11
	sub %r10, %r11
	cmp $CCFI_REFUSAL_COUNT * CCFI_REFUSAL_SIZE, %r11
	.endm

	/* The high half of the block for the slot rdi and the access r8.  */
	.macro typed_slot_high
	mov %r8, %r10
	shl $QUICK_ADDRESS_BITS, %r10
	or %rdi, %r10
	block_high %r10
	.endm

	/* Return rax if the slot rdi has its tag, for the access r8.  The MAC
	   covers all that the tag's fields say, so they need no look.  */
	.macro quick_load domain, miss
	.if \domain == QUICK_DOMAIN_VTABLE
	/* An object's own vtable pointer must not pass for an entry of a VTT.  */
	test $QUICK_CLASS_READ_ONLY << QUICK_CLASS_SHIFT, %r8d
	jump_out nz, \miss
	.endif
	test_addresses %rax, %rdi
	jump_out nz, \miss
	tables_in %r10
	find_leaf %rdi, jump_out z, \miss
	mov %edi, %r11d
	and $0xff8, %r11d
	mov (%r10,%r11), %r10
	test %r10, %r10
	jump_out z, \miss
	expect %r10
	block_low %rax, \domain << 48
	.if \domain == QUICK_DOMAIN_FUNCTION
	typed_slot_high
	.else
	block_high %rdi
	.endif
	verify
	jump_out nz, \miss
	ret
	.endm

	/* Return rax if the cache has the fact that it is callable.  */
	.macro quick_callable
	cmp $QUICK_LOWEST_MAPPING, %rax
	jump_out b, ccfi_return
	test_addresses %rax, %rax
	jump_out nz, ccfi_callable_missed
	tables_in %r10
	imul $CCFI_CALLABLE_MULTIPLIER, %eax, %r11d
	shr $32 - CCFI_CALLABLE_TAG_BITS, %r11d
	mov QUICK_CALLABLE_TAGS(%r10,%r11,8), %r10
	expect %r10
	block_low %rax, QUICK_CALLABLE_FACT << 48
	xor %r10d, %r10d
	block_high %r10
	verify
	jump_out nz, ccfi_callable_missed
	ret
	.endm

	/* The fact that rax passed its check at the site rdi.  */
	.macro sealed_block
	block_low %rdi, (CCFI_CLAIM_SEALED << 3 | QUICK_DOMAIN_RUNTIME) << 48
	block_high %rax
	.endm

	.macro quick_seal
	sealed_block
	compute
	mov %r11, %r9
	jump_out mp, ccfi_seal_mac
	.endm

	/* Return rax if r8 is that tag.  */
	.macro quick_unseal
	expect %r8
	sealed_block
	verify
	jump_out nz, ccfi_unseal_missed
	ret
	.endm

	/* Sign a verified rax for the slot rdi and the access r8.  */
	.macro quick_store
	test_addresses %rax, %rdi
	jump_out nz, ccfi_store_missed
	xor %r9d, %r9d
	test %rax, %rax
	jump_out z, ccfi_store_tag
	test $QUICK_VERIFIED, %r8d
	jump_out z, ccfi_store_missed
	test_stub
	jump_out b, ccfi_store_missed
	mov %r8d, %r10d
	and $7 << QUICK_DOMAIN_SHIFT, %r10d
	shl $48 - QUICK_DOMAIN_SHIFT, %r10
	or %rax, %r10
	block_low %r10, 0
	typed_slot_high
	compute
	mov %r11, %r9
	jump_out mp, ccfi_store_mac
	.endm
/* clang-format on */
#endif /* __ASSEMBLER__ */
#endif
