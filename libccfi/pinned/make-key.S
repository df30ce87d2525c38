/* Making the key.  This is the first code of a process: it needs no relocation,
   no thread-local storage and no C.
   SPDX-License-Identifier: MIT  */

#include "libccfi/pinned/key.h"

#include <sys/syscall.h>

#define NEEDED_FEATURES (1 << 9 | 1 << 19 | 1 << 25) /* SSSE3, SSE4.1, AES.  */
#define EINTR 4

	/* FIPS-197, section 5.2.  */
	.macro expand from, to, constant
	aeskeygenassist $\constant, %xmm\from, %xmm4
	pshufd $0xff, %xmm4, %xmm4
	movdqa %xmm\from, %xmm\to
	.irp bytes, 4, 8
	movdqa %xmm\to, %xmm3
	pslldq $\bytes, %xmm3
	pxor %xmm3, %xmm\to
	.endr
	pxor %xmm4, %xmm\to
	.endm

	.text

	/* Keeps the registers that carry integer arguments.  */
	ccfi_begin ccfi_make_key
	.irp name, rbx, rcx, rdx, rsi, rdi
	push %\name
	.cfi_adjust_cfa_offset 8
	.endr
	mov $1, %eax
	cpuid
	not %ecx
	test $NEEDED_FEATURES, %ecx
	jz .Ldraw
	ccfi_exit_with "cannot run this program: abi=pinned needs a processor with AES-NI"

.Ldraw:
	mov $SYS_getrandom, %eax
	lea -16(%rsp), %rdi
	mov $16, %esi
	xor %edx, %edx
	syscall
	cmp $-EINTR, %rax
	je .Ldraw
	cmp %rsi, %rax
	je .Lexpand
	ccfi_exit_with "cannot run this program: getrandom gives no entropy for the key"

.Lexpand:
	ccfi_key_code_begin
	movdqu (%rdi), %xmm5
	expand 5, 6, 0x01
	expand 6, 7, 0x02
	expand 7, 8, 0x04
	expand 8, 9, 0x08
	expand 9, 10, 0x10
	expand 10, 11, 0x20
	expand 11, 12, 0x40
	expand 12, 13, 0x80
	expand 13, 14, 0x1b
	expand 14, 15, 0x36
	ccfi_key_code_end
	pxor %xmm3, %xmm3
	pxor %xmm4, %xmm4
	movdqu %xmm4, (%rdi)

	.irp name, rdi, rsi, rdx, rcx, rbx
	pop %\name
	.cfi_adjust_cfa_offset -8
	.endr
	ret
	ccfi_end ccfi_make_key

	.section .note.GNU-stack, "", @progbits
