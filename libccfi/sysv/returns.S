/* What comes before and after the vault's routines for return addresses, and
   needs no key.  See abi.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/entries/misses.h"
#include "libccfi/entries/routine.h"
#include "libccfi/entries/save-registers.h"
#include "libccfi/sysv/vault.h"

#define CACHE_SIZE (CCFI_TAG_CACHE_SPAN + 16)

/* In a crowded cache the processor cannot foresee which probes hit, and a wrong
   guess costs more than several hits save.  So once the cache has gained this
   many entries it is emptied, and rests.  Its age counts those entries, and
   then the tags that it is offered, until it starts anew.  */
#define CROWDED 1280
#define LIFE_SPAN (1 << 17)

/* No check reads the cache, so it needs no protection.  A wrong entry gives a
   function the wrong tag, as a write to its frame would.  */
	.bss
	.balign 64
	.globl CCFI_SYSV_TAG_CACHE
	.type CCFI_SYSV_TAG_CACHE, @object
CCFI_SYSV_TAG_CACHE:
.Lcache:
	.skip CACHE_SIZE
	.size CCFI_SYSV_TAG_CACHE, . - .Lcache
	.balign 64
.Lage:
	.skip 4
	.balign 64

	.text
	begin CCFI_SYSV_FIRST_SIGN_PLAIN, exported
	lea 8(%rsp), %r10
	movq (%r10), %xmm15
	jmp ccfi_sign_plain
	end CCFI_SYSV_FIRST_SIGN_PLAIN

	begin CCFI_SYSV_LATE_SIGN_PLAIN, exported
	movaps %xmm11, %xmm15
	jmp ccfi_sign_plain
	end CCFI_SYSV_LATE_SIGN_PLAIN

	/* r11 is the plain tag for xmm15 in the slot r10.  rax may hold a
	   checked target, and so stays out of memory.  */
	begin ccfi_cache_tag
	movq %rax, %xmm13
	cmpl $CROWDED, .Lage(%rip)
	jae .Lgrow_older
	movq %xmm15, %rax
	lea (%r10,%rax,8), %eax
	and $CCFI_TAG_CACHE_SPAN - 1, %eax
	shl $32, %r10
	movq %r10, %xmm14
	paddq %xmm15, %xmm14
	lea .Lcache(%rip), %r10
	add %rax, %r10
	movq %xmm14, %rax
	xor %r11, %rax
	cmpq $0, (%r10)
	mov %r11, (%r10)
	mov %rax, 8(%r10)
	jne 2f

.Lgrow_older:
	mov .Lage(%rip), %eax
	inc %eax
	and $LIFE_SPAN - 1, %eax
	mov %eax, .Lage(%rip)
	cmp $CROWDED, %eax
	jne 2f
	lea .Lcache(%rip), %r10
	mov $CACHE_SIZE, %eax
	xorps %xmm14, %xmm14
1:	movaps %xmm14, -16(%r10,%rax)
	sub $16, %eax
	jnz 1b

2:	movq %xmm13, %rax
	mov ccfi_state + CCFI_STATE_COUNTERS(%rip), %r10
	test %r10, %r10
	jz 3f
	lock addq $CCFI_CACHE_SAMPLING, .Lmissed_sign_return(%r10)
3:	ret
	end ccfi_cache_tag

	/* As ccfi_return_failed, for a function that has jumped here from r8.  */
	begin ccfi_last_return_failed
	save_registers
	mov %r8, %rdi
	lea 8(%rbp), %rsi
	call_keeping_vectors ccfi_report_return
	restore_registers
	leave_frame
	ret
	end ccfi_last_return_failed

	.section .note.GNU-stack, "", @progbits
