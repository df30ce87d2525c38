/* Assembler macros for the quick paths of the light routines, which abi.h
   describes.  A quick path succeeds or changes nothing, and leaves every other
   case to the C routine named *_slowly.  It may use r10 and r11.

   Those that need the key are written in terms of these, from the ABI:

     expect TAG              the tag to compare with; this comes first
     block_low VALUE, BITS   the block's low half is VALUE ^ BITS
     block_high VALUE        its high half; this must follow
     verify                  ZF = whether the MAC matches that tag
     return_or MISS          return if so; else, as from its label 1, go there
     compute                 r11 = the MAC
     jump_out CONDITION, TO  go on outside the key's code

   From block_low on, nothing may follow a link of the table: a forged one
   would fault with the key in a register.

   ELSEWHERE is what to add to an address that is relative to rip.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_QUICK_H
#define CCFI_QUICK_H

#include "libccfi/report/refusals.h"
#include "libccfi/support/hashes.h"
#include "libccfi/support/variant.h"
#include "libccfi/tags/claims.h"

/* clang-format off */
	/* r10 = the leaf of ADDRESS's page, and r11 = its offset there.  Go to FAR
	   unless the front has that, and the offset has no other BITS; r10 then
	   points at the entry that it would be in.  */
	.macro find_in_front address, far, bits=CCFI_PAGE_SIZE-CCFI_GRANULE
	tables_in %r10
	mov \address, %r11
	shr $CCFI_LEAF_BITS - 4, %r11d
	and $((1 << CCFI_FRONT_BITS) - 1) << 4, %r11d
	add %r11, %r10
	lea CCFI_FRONT_BIAS(\address), %r11
	xor CCFI_TABLES_FRONT(%r10), %r11
	test $~(\bits), %r11
	jnz \far
	mov CCFI_TABLES_FRONT + 8(%r10), %r10
	.endm

	/* Go on from there, by way of the tree.  Go to MISSING if the page has no
	   tags, and else to FOUND.  */
	.macro find_in_tree address, found, missing
	.if CCFI_NODE_LEVELS != 3
	.error "find_in_tree knows the depth of the table"
	.endif
	cmpq $0, CCFI_TABLES_FRONT(%r10)
	je \missing
	mov \address, %r11
	shr $CCFI_LEAF_BITS + 2 * CCFI_NODE_BITS, %r11
	cmp $1 << (CCFI_NODE_BITS - 1), %r11
	jae \missing
	tables_in %r10
	mov CCFI_TABLES_ROOT(%r10,%r11,8), %r10
	.irp level, 1, 0
	test %r10, %r10
	jz \missing
	mov \address, %r11
	shl $64 - CCFI_LEAF_BITS - (\level + 1) * CCFI_NODE_BITS, %r11
	shr $64 - CCFI_NODE_BITS, %r11
	mov (%r10,%r11,8), %r10
	.endr
	test %r10, %r10
	jz \missing
	mov \address, %r11
	and $CCFI_PAGE_SIZE - CCFI_GRANULE, %r11d
	jmp \found
	.endm

	/* Turn the offset of a granule into its tag's index in the leaf, as
	   ccfi_place_in does: bit 3 goes to the top, to choose the lane.  */
	.macro index_in_leaf
	imul $1 << 28 | 1 << 18, %r11d, %r11d
	shr $22, %r11d
	.endm

	/* ZF = whether both are user addresses.  */
	.macro test_addresses first, second
	mov \first, %r11
	or \second, %r11
	shr $CCFI_ADDRESS_BITS, %r11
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
	shl $CCFI_ADDRESS_BITS, %r10
	or %rdi, %r10
	block_high %r10
	.endm

	/* The low half of the block for rax and the access r8.  */
	.macro low_by_access
	mov %r8d, %r10d
	and $7 << CCFI_DOMAIN_SHIFT, %r10d
	shl $CCFI_BLOCK_DOMAIN_SHIFT - CCFI_DOMAIN_SHIFT, %r10
	or %rax, %r10
	block_low %r10, 0
	.endm

	/* Return rax if the slot rdi has its tag, for the access r8.  The MAC
	   covers all that the tag's fields say, so they need no look.  With no
	   DOMAIN, it is that of the access, which has no type, and rax must be a
	   user address.  */
	.macro quick_load domain=0
	.if \domain == CCFI_DOMAIN_VTABLE
	/* An object's own vtable pointer must not pass for an entry of a VTT.  */
	test $CCFI_CLASS_READ_ONLY << CCFI_CLASS_SHIFT, %r8d
	jump_out nz, ccfi_load_missed
	.elseif \domain == CCFI_DOMAIN_FUNCTION
	cmp $CCFI_LOWEST_MAPPING, %rax
	jump_out b, ccfi_return
	.endif
	.if \domain
	cmp ccfi_address_limit + ELSEWHERE(%rip), %rax
	jump_out ae, ccfi_load_missed
	.endif
	find_in_front %rdi, 3f
2:	index_in_leaf
	expect (%r10,%r11,8)
	.if \domain
	block_low %rax, \domain << CCFI_BLOCK_DOMAIN_SHIFT
	.else
	low_by_access
	.endif
	.if \domain == CCFI_DOMAIN_FUNCTION
	typed_slot_high
	.else
	block_high %rdi
	.endif
	verify
	return_or ccfi_load_missed
3:	find_in_tree %rdi, 2b, 1b
	.endm

/* What the low half of a fact's block has besides its subject.  */
#define CCFI_FACT_BITS(claim) \
  ((claim << CCFI_BLOCK_DETAIL_SHIFT) \
   | (CCFI_DOMAIN_RUNTIME << CCFI_BLOCK_DOMAIN_SHIFT))

	/* r10 = the tables; r11 = the index in their cache of the fact that rax is
	   callable as the type r8.  */
	.macro find_callable_tag
	tables_in %r10
	mov %r8d, %r11d
	xor %eax, %r11d
	imul $CCFI_CALLABLE_MULTIPLIER, %r11d, %r11d
	shr $32 - CCFI_CALLABLE_TAG_BITS, %r11d
	.endm

	/* Return rax if the cache has the fact that it is callable as the type
	   r8.  */
	.macro quick_callable
	cmp $CCFI_LOWEST_MAPPING, %rax
	jump_out b, ccfi_return
	cmp ccfi_address_limit + ELSEWHERE(%rip), %rax
	jump_out ae, ccfi_callable_missed
	find_callable_tag
	expect CCFI_TABLES_CALLABLE_TAGS(%r10,%r11,8)
	block_low %rax, CCFI_FACT_BITS (CCFI_CLAIM_CALLABLE)
	mov %r8d, %r10d
	block_high %r10
	verify
	return_or ccfi_callable_missed
	.endm

	/* ZF = whether it has, for code outside the key's.  rax is a user address.
	   This also changes rdi, rsi and rdx.  */
	.macro test_callable
	find_callable_tag
	mov CCFI_TABLES_CALLABLE_TAGS(%r10,%r11,8), %rdx
	movabs $CCFI_FACT_BITS (CCFI_CLAIM_CALLABLE), %rdi
	or %rax, %rdi
	mov %r8d, %esi
	call CCFI_VERIFY
	.endm

	/* The fact that rax passed its check at the site rdi.  */
	.macro sealed_block
	block_low %rdi, CCFI_FACT_BITS (CCFI_CLAIM_SEALED)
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
	return_or ccfi_unseal_missed
	.endm

	/* Sign a verified rax for the slot rdi and the access r8.  */
	.macro quick_store
	test_addresses %rax, %rdi
	jump_out nz, ccfi_store_missed
	xor %r9d, %r9d
	test %rax, %rax
	jump_out z, ccfi_store_tag
	test $CCFI_ACCESS_VERIFIED, %r8d
	jump_out z, ccfi_store_unverified
	test_stub
	jump_out b, ccfi_store_missed
	low_by_access
	typed_slot_high
	compute
	mov %r11, %r9
	jump_out mp, ccfi_store_mac
	.endm
/* clang-format on */
#endif
