/* What the patched glibc uses of the runtime, which is linked into it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PINNED_GLIBC_H
#define CCFI_PINNED_GLIBC_H

/* Offsets in the thread control block, among bytes that glibc leaves unused.
   See signal-frames.S.  */
#define CCFI_TCB_RESUME_RIP 0x80
#define CCFI_TCB_RESUME_RAX 0x88
#define CCFI_TCB_STALE_KEY 0x90

/* The offset of a ucontext_t's tag: the first of mcontext_t's spare words.  */
#define CCFI_CONTEXT_TAG 232

#ifdef __ASSEMBLER__

#include "libccfi/pinned/key.h"

/* clang-format off */
	/* xmm4 = the tag of a place to resume at.  Changes xmm3.  */
	.macro ccfi_sign_resume claim, pc, sp, fp
	ccfi_encrypt_fact \claim, \pc, \sp
	movq \fp, %xmm3
	pxor %xmm3, %xmm4
	ccfi_encrypt
	.endm

	/* Report a violation in BUFFER unless xmm2 has that tag.  Changes rax,
	   xmm3 and xmm4.  */
	.macro ccfi_check_resume claim, pc, sp, fp, buffer
	ccfi_sign_resume \claim, \pc, \sp, \fp
	pcmpeqq %xmm2, %xmm4
	movd %xmm4, %eax
	test %eax, %eax
	jnz .Lintact\@
	movq \pc, %xmm3
	pinsrq $1, \buffer, %xmm3
	call ccfi_resume_failed
.Lintact\@:
	.endm
/* clang-format on */

#else

#include "libccfi/include/abi.h"

#pragma GCC visibility push(hidden)

struct sigaction;

/* Check the handler, and hide the trampoline.  The system call is glibc's.  */
int ccfi_checked_sigaction (int number, const struct sigaction *action,
			    struct sigaction *old_action);
int __libc_raw_sigaction (int number, const struct sigaction *action,
			  struct sigaction *old_action);

unsigned ccfi_random_bits (void);

/* Keep a forked child from placing its blocks as its parent will.  */
void __malloc_forget_seed (void);

#pragma GCC visibility pop

/* A cast to its real parameter type would draw the loose check first.  */
void ccfi_allow (const void *symbol) __asm__ ("__ccfi_allow");

void __ccfi_macptr (const void *slot);
void __ccfi_checkptr (const void *slot);
void __ccfi_sign_context (void *context);

#endif /* !__ASSEMBLER__ */
#endif
