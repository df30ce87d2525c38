/* The light routines, apart from the quick paths that need the key.  See
   quick.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/support/hashes.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/entries/misses.h"
#include "libccfi/entries/quick.h"
#include "libccfi/entries/routine.h"
#include "libccfi/report/refusals.h"

/* Longer runs of tags are quicker to scan in C.  */
#define LONGEST_SCAN 256

#define BACK_TO_EVEN (CCFI_GRANULE - 2 * CCFI_PAGE_SIZE)

	.set ELSEWHERE, 0

	.section .rodata.cst8, "aM", @progbits, 8
	.balign 8
	.globl ccfi_address_limit
	.hidden ccfi_address_limit
ccfi_address_limit:
	.quad 1 << CCFI_ADDRESS_BITS

	.text

	/* A store or load of each, above the keeper in a slow path's frame.  */
	.macro each_kept_register direction
	.set .Lplace, 16
	.irp name, CCFI_LIGHT_KEPT
	.ifc \direction, store
	mov %\name, .Lplace(%rsp)
	.else
	mov .Lplace(%rsp), %\name
	.endif
	.set .Lplace, .Lplace + 8
	.endr
	.endm

	/* Call ccfi_NAME_slowly with the caller's address, and then with the
	   routine's own arguments, of which the FIRST is in rdi or rax.  */
	.macro slowly name, first=rdi
	mov ccfi_state + CCFI_STATE_COUNTERS(%rip), %r11
	test %r11, %r11
	jnz .Lcount\@
.Lcounted\@:
	.cfi_remember_state
	sub $72, %rsp
	.cfi_adjust_cfa_offset 72
	movups CCFI_KEEPER, (%rsp)
	each_kept_register store
	sign_slow_frame
	mov %\first, %rsi
	.ifc \first, rax
	mov %r8, %rdx
	.else
	mov %rax, %rdx
	xchg %r8, %rcx
	xchg %r9, %r8
	.endif
	mov 72(%rsp), %rdi
	call_with_room ccfi_\name\()_slowly
	jmp .Lrestore
.Lcount\@:
	.cfi_restore_state
	lock incq .Lmissed_\name(%r11)
	jmp .Lcounted\@
	.endm

	/* Memcheck would report a test of a word that the program only copies.
	   C can tell it better.  */
	.macro if_valgrind to
	cmpb $0, ccfi_state + CCFI_STATE_UNDER_VALGRIND(%rip)
	jne \to
	.endm

	begin ccfi_leave_slow_path
	.cfi_adjust_cfa_offset 72
.Lrestore:
	movups (%rsp), CCFI_KEEPER
	each_kept_register load
	leave_slow_frame
	ret
	end ccfi_leave_slow_path

/* Loads.  */

	begin ccfi_load_missed
	slowly load
	end ccfi_load_missed

	/* The usual method pointer has no adjustment, and is then checked as
	   one word.  Its access and name move up a place for that.  */
	begin __ccfi_load_method, exported
	if_valgrind 1f
	test %r8, %r8
	jnz 1f
	mov %r9, %r8
	mov %rcx, %r9
.Lload_by_access:
	cmp ccfi_address_limit(%rip), %rax
	jb ccfi_load_by_access
	jmp ccfi_load_missed
1:	slowly load_method
	end __ccfi_load_method

	begin __ccfi_load_ops, exported
	if_valgrind ccfi_load_missed
	cmp $CCFI_LOWEST_MAPPING, %rax
	jae .Lload_by_access
	ret
	end __ccfi_load_ops

	begin ccfi_callable_missed
	slowly callable, rax
	end ccfi_callable_missed

	/* As ccfi_reveal does.  */
	begin __ccfi_reveal, exported
	if_valgrind 3f
	test_stub
	jb 1f
	mov %rax, %r11
	shr $48, %r11
	cmp $CCFI_STUBLESS_PREFIX, %r11d
	je 2f
	ret
1:	shr $4, %r11		/* CCFI_REFUSAL_SIZE.  */
	lea ccfi_refused_values(%rip), %r10
	mov (%r10,%r11,8), %rax
	ret
2:	cmpb $0, ccfi_stubs_ran_out(%rip)
	je ccfi_return
	shl $16, %rax
	shr $17, %rax
	ret
3:	slowly reveal, rax
	end __ccfi_reveal

/* Seals.  */

	begin ccfi_seal_mac
	mov %r9, %rax
	ret
	end ccfi_seal_mac

	begin ccfi_unseal_missed
	slowly unseal
	end ccfi_unseal_missed

/* Stores.  */

	/* r9 has the MAC.  Give it its fields.  */
	begin ccfi_store_mac
	and $-1 << CCFI_TAG_FIELD_BITS, %r9
	mov %r8d, %r10d
	and $CCFI_ACCESS_KIND_MASK, %r10d
	mov %edi, %r11d
	and $CCFI_GRANULE - 1, %r11d
	shl $CCFI_TAG_OFFSET_SHIFT, %r11d
	or %r11d, %r10d
	or %r10, %r9

	/* r9 has the tag, or 0.  */
	.globl ccfi_store_tag
	.hidden ccfi_store_tag
ccfi_store_tag:
	find_in_front %rdi, .Lfar
.Lfound:
	index_in_leaf
	lea (%r10,%r11,8), %r10
	mov (%r10), %r11
	cmp %r9, %r11
	je ccfi_return
	test %r11, %r11
	jnz .Lreplace
.Lwrite:
	mov %r9, (%r10)
	.globl ccfi_return
	.hidden ccfi_return
ccfi_return:
	ret

.Lfar:
	find_in_tree %rdi, .Lfound, .Lno_leaf
.Lno_leaf:
	test %r9, %r9
	jnz ccfi_store_missed
	ret

	/* As ccfi_replace_pointer does.  */
.Lreplace:
	and $7 << CCFI_DOMAIN_SHIFT, %r11d
	cmp $CCFI_DOMAIN_LOOSE << CCFI_DOMAIN_SHIFT, %r11d
	je ccfi_store_missed
	mov %r8d, %r11d
	and $7 << CCFI_CLASS_SHIFT, %r11d
	cmp $CCFI_CLASS_LOOSE << CCFI_CLASS_SHIFT, %r11d
	je .Lwrite
	test %r9, %r9
	jz .Lclear
	and $7 << CCFI_DOMAIN_SHIFT, %r8d
	cmp $CCFI_DOMAIN_VTABLE << CCFI_DOMAIN_SHIFT, %r8d
	je 2f
	mov (%rdi), %r11
	mov %r11, (%rdi)
	lea 2 * CCFI_PAGE_SIZE(%r10), %r8
	jmp 1f
2:	imul $CCFI_CALLABLE_MULTIPLIER, %r10d, %r8d
	shr $32 - CCFI_VPTR_PREDECESSOR_BITS, %r8d
	mov __libc_single_threaded@GOTPCREL(%rip), %r11
	cmpb $0, (%r11)
	je 3f
	and $CCFI_LONE_VPTR_PREDECESSORS - 1, %r8d
3:	lea ccfi_vptr_predecessors(%rip), %r11
	lea (%r11,%r8,8), %r8
1:	mov (%r10), %r11
	mov %r11, (%r8)
	mov %r9, (%r10)
	mov %rax, (%rdi)
	movq $0, (%r8)
	ret
.Lclear:
	mov %rax, (%rdi)
	jmp .Lwrite
	end ccfi_store_mac

	/* A callback that is known to pass the loose check is verified.  */
	begin ccfi_store_unverified
	mov %r8d, %r9d
	and $7 << CCFI_DOMAIN_SHIFT, %r9d
	cmp $CCFI_DOMAIN_FUNCTION << CCFI_DOMAIN_SHIFT, %r9d
	jne ccfi_store_missed
	mov %r8d, %r9d
	and $CCFI_TYPE_MASK, %r8d
	.irp name, rdi, rsi, rdx
	push %\name
	.cfi_adjust_cfa_offset 8
	.endr
	test_callable
	.irp name, rdx, rsi, rdi
	pop %\name
	.cfi_adjust_cfa_offset -8
	.endr
	mov %r9d, %r8d
	jnz ccfi_store_missed
	or $CCFI_ACCESS_VERIFIED, %r8d
	jmp ccfi_quick_store
	end ccfi_store_unverified

	begin ccfi_store_missed
	slowly store
	end ccfi_store_missed

/* Ranges.  */

	/* Return if the SIZE bytes at START are on one page that has no tags.
	   If it has some, r10 = the place of the first, for next_in_range.  */
	.macro find_range start, size, miss
	cmp $CCFI_PAGE_SIZE, \size
	ja \miss
	lea -1(\start,\size), %r9
	mov %r9, %r11
	xor \start, %r11
	shr $CCFI_LEAF_BITS, %r11
	jnz \miss
	tables_in %r10
	cmpl $0, CCFI_TABLES_DATA_PLANES(%r10)
	jne \miss
	find_in_front \start, 4f, CCFI_PAGE_SIZE-1
	and $-CCFI_GRANULE, %r11d
3:	cmp $LONGEST_SCAN, \size
	ja \miss
	and $CCFI_PAGE_SIZE - 1, %r9d
	sub %r11d, %r9d
	index_in_leaf
	lea (%r10,%r11,8), %r10
	shr $CCFI_LEAF_BITS - 3, %r11d
	imul $BACK_TO_EVEN, %r11, %r11
	.endm

	/* Move r10 on by a granule, and go to AGAIN if that is in the range.  r9
	   counts the bytes, and r11 is 0 in the even lane.  */
	.macro next_in_range again
	lea CCFI_PAGE_SIZE(%r10,%r11), %r10
	xor $BACK_TO_EVEN, %r11
	sub $CCFI_GRANULE, %r9d
	jns \again
	.endm

	/* Its rare part, which goes after the routine's return.  */
	.macro far_range start
4:	find_in_tree \start, 3b, ccfi_return
	.endm

	begin __ccfi_copy, exported
	find_range %rax, %r8, 2f
1:	cmpq $0, (%r10)
	jne 2f
	next_in_range 1b
	ret
	far_range %rax
2:	slowly copy
	end __ccfi_copy

	/* Only whole granules: a part of one may have a neighbour's slot.  */
	begin __ccfi_drop, exported
	test %rax, %rax
	jz ccfi_return
	mov %edi, %r11d
	or %eax, %r11d
	test $7, %r11b
	jnz 2f
	find_range %rdi, %rax, 2f
1:	cmpq $0, (%r10)		/* A write would cost an unused lane its page.  */
	je 5f
	movq $0, (%r10)
5:	next_in_range 1b
	ret
	far_range %rdi
2:	slowly drop
	end __ccfi_drop

/* Redirections.  */

	/* ZF = whether rax may have a stand-in.  */
	.macro test_stand_in
	imul $CCFI_CALLABLE_MULTIPLIER, %eax, %r11d
	shr $32 - CCFI_STAND_IN_BITS, %r11d
	lea ccfi_state(%rip), %r10
	cmpb $0, CCFI_STATE_NO_STAND_IN(%r10,%r11)
	.endm

	begin __ccfi_redirect, exported
	test_stand_in
	jz 1f
	ret
1:	slowly redirect, rax
	end __ccfi_redirect

	begin __ccfi_redirect_callable, exported
	test_stand_in
	jnz ccfi_quick_callable
	slowly redirect_callable, rax
	end __ccfi_redirect_callable

	.section .note.GNU-stack, "", @progbits
