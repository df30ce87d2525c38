/* abi=pinned, in the terms of support/variant.h.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PINNED_VARIANT_H
#define CCFI_PINNED_VARIANT_H

#define CCFI_KEY_IN_REGISTERS 1
#define CCFI_BASE_IS_HARDENED 1
#define CCFI_RUNTIME_IN_LIBC 1
#define CCFI_HAS_SECRETS 0

#define CCFI_MODULE_START CCFI_PINNED_MODULE_START
#define CCFI_LIBC_SIGACTION __libc_raw_sigaction
/* xmm4 is signed where it is hidden, and the key follows it.  */
#define CCFI_FREE_VECTORS 4

#ifdef __ASSEMBLER__

#include "libccfi/pinned/key.h"

/* clang-format off */
#define CCFI_KEEPER %xmm3
#define CCFI_ARGUMENT_VECTORS 0, 1, 2, 3
#define CCFI_OTHER_VECTORS
#define CCFI_VERIFY ccfi_verify_block
#define CCFI_VERIFY_VECTORS 2

	.macro tables_in register
	mov _dl_ccfi_tables@GOTPCREL(%rip), \register
	add (\register), \register
	.endm

	/* This runtime signs its return addresses, and so must a light routine:
	   xmm4 = a chained MAC of that and of the keeper.  */
	.macro slow_frame_mac
	mov 72(%rsp), %r11
	ccfi_encrypt_fact CCFI_CLAIM_LIGHT_FRAME, %r11, %rsp
	pxor CCFI_KEEPER, %xmm4
	ccfi_encrypt
	.endm

	.macro sign_slow_frame
	slow_frame_mac
	movq %xmm4, 48(%rsp)
	.endm

	.macro leave_slow_frame
	slow_frame_mac
	movq 48(%rsp), %xmm2
	pxor %xmm2, %xmm4
	movq %xmm4, %xmm4
	ptest %xmm4, %xmm4
	pxor %xmm4, %xmm4
	lea 72(%rsp), %rsp
	.cfi_adjust_cfa_offset -72
	jz .Lintact\@
	call ccfi_return_failed
.Lintact\@:
	.endm
/* clang-format on */
#else

#define CCFI_KEY_PAGE ccfi_guard_page
extern char ccfi_guard_page[] CCFI_INTERNAL;

/* The rotation puts the domain where a return block has it.  */
#define CCFI_ENCRYPT_BLOCK                                  \
  "movq\t%[low], %%xmm4\n\tpinsrq\t$1, %[high], %%xmm4\n\t" \
  "palignr\t$6, %%xmm4, %%xmm4\n\t" CCFI_PINNED_ROUNDS "\n\t"

static inline uint64_t
ccfi_mac (struct ccfi_block block)
{
  uint64_t mac;
  __asm__ volatile (CCFI_ENCRYPT_BLOCK "movq\t%%xmm4, %[mac]"
		    : [mac] "=r"(mac)
		    : [low] "r"(block.low), [high] "r"(block.high)
		    : "xmm4");
  return mac;
}

static inline bool
ccfi_verify (struct ccfi_block block, uint64_t tag)
{
  static const _Alignas (16) uint64_t mac_bits[2]
      = { UINT64_MAX << CCFI_TAG_FIELD_BITS, 0 };
  bool valid;
  __asm__ volatile (CCFI_ENCRYPT_BLOCK "pxor\t%[tag], %%xmm4\n\t"
				       "ptest\t%[bits], %%xmm4\n\t"
				       "pxor\t%%xmm4, %%xmm4"
		    : "=@ccz"(valid)
		    : [low] "r"(block.low), [high] "r"(block.high),
		      [tag] "x"(tag), [bits] "m"(mac_bits)
		    : "xmm4");
  return valid;
}

/* glibc's own longjmp checks.  */
#define CCFI_OWN_STAND_INS

CCFI_EXPORT extern struct ccfi_tables _dl_ccfi_tables;

/* Their first word is the distance to those in use.  */
static inline struct ccfi_tables *
ccfi_tables (void)
{
  return (void *)((uintptr_t)&_dl_ccfi_tables
		  + *(const intptr_t *)&_dl_ccfi_tables);
}

static inline bool
ccfi_in_vault_p (uintptr_t address)
{
  (void)address;
  return false;
}

static inline bool
ccfi_runtime_code_p (uintptr_t address, bool in_libccfi_so)
{
  extern const char ccfi_code_start[] CCFI_INTERNAL;
  extern const char ccfi_code_end[] CCFI_INTERNAL;
  (void)in_libccfi_so;
  return address >= (uintptr_t)ccfi_code_start
	 && address < (uintptr_t)ccfi_code_end;
}

static inline void
ccfi_allow_setcontext (void *frame)
{
  extern void __ccfi_sign_context (void *);
  __ccfi_sign_context (frame);
}

#endif /* !__ASSEMBLER__ */
#endif
