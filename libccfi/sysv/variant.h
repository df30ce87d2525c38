/* abi=sysv, in the terms of support/variant.h.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SYSV_VARIANT_H
#define CCFI_SYSV_VARIANT_H

#define CCFI_KEY_IN_REGISTERS 0
#define CCFI_BASE_IS_HARDENED 0
#define CCFI_RUNTIME_IN_LIBC 0
#define CCFI_HAS_SECRETS 1

#define CCFI_MODULE_START CCFI_SYSV_MODULE_START
#define CCFI_LIBC_SIGACTION __sigaction
#define CCFI_FREE_VECTORS 16

#ifdef __ASSEMBLER__
/* clang-format off */
#define CCFI_KEEPER %xmm11
#define CCFI_ARGUMENT_VECTORS 0, 1, 2, 3, 4, 5, 6, 7
#define CCFI_OTHER_VECTORS 8, 9, 10, 11, 12, 13, 14, 15
#define CCFI_VERIFY ccfi_vault_verify
#define CCFI_VERIFY_VECTORS 13, 14

	.macro tables_in register
	lea ccfi_own_tables + ELSEWHERE(%rip), \register
	.endm

	.macro sign_slow_frame
	.endm

	.macro leave_slow_frame
	add $72, %rsp
	.cfi_adjust_cfa_offset -72
	.endm
/* clang-format on */
#else

#include <pthread.h>
#include <setjmp.h>
#include <threads.h>

#define CCFI_KEY_PAGE ccfi_vault
extern char ccfi_vault[] CCFI_INTERNAL;

static inline uint64_t
ccfi_mac (struct ccfi_block block)
{
  register uint64_t mac __asm__ ("r11");
  __asm__ volatile ("call ccfi_vault_sign"
		    : "=r"(mac)
		    : "D"(block.low), "S"(block.high)
		    : "xmm13", "xmm14");
  return mac;
}

static inline bool
ccfi_verify (struct ccfi_block block, uint64_t tag)
{
  bool valid;
  __asm__ volatile ("call ccfi_vault_verify"
		    : "=@ccz"(valid)
		    : "D"(block.low), "S"(block.high), "d"(tag)
		    : "r11", "xmm13", "xmm14");
  return valid;
}

/* libc's two.  Under _FORTIFY_SOURCE the name longjmp means the second.  */
_Noreturn void plain_longjmp (jmp_buf buffer, int value) __asm__ ("longjmp");
_Noreturn void __longjmp_chk (jmp_buf buffer, int value);

/* The two with a check, for calls through a pointer.  */
_Noreturn void ccfi_longjmp (jmp_buf buffer, int value);
_Noreturn void ccfi_longjmp_chk (jmp_buf buffer, int value);

/* These start a thread that is outside every gate.  A static program has
   libc's only if it uses them.  */
#pragma weak pthread_create
#pragma weak thrd_create
int ccfi_pthread_create (pthread_t *thread, const pthread_attr_t *attributes,
			 void *(*start) (void *), void *argument);
int ccfi_thrd_create (thrd_t *thread, thrd_start_t start, void *argument);

/* _longjmp and siglongjmp are the same function as the first.  */
#define CCFI_OWN_STAND_INS                                           \
  { (ccfi_code)plain_longjmp, (ccfi_code)ccfi_longjmp },             \
      { (ccfi_code)__longjmp_chk, (ccfi_code)ccfi_longjmp_chk },     \
      { (ccfi_code)pthread_create, (ccfi_code)ccfi_pthread_create }, \
      { (ccfi_code)thrd_create, (ccfi_code)ccfi_thrd_create },

extern struct ccfi_tables ccfi_own_tables CCFI_INTERNAL;

static inline struct ccfi_tables *
ccfi_tables (void)
{
  return &ccfi_own_tables;
}

static inline bool
ccfi_in_vault_p (uintptr_t address)
{
  return address - (uintptr_t)ccfi_vault < CCFI_PAGE_SIZE;
}

static inline bool
ccfi_runtime_code_p (uintptr_t address, bool in_libccfi_so)
{
  /* Only libccfi.a has these.  */
  extern char ccfi_code_start[] CCFI_INTERNAL __attribute__ ((weak));
  extern char ccfi_code_end[] CCFI_INTERNAL __attribute__ ((weak));
  return in_libccfi_so || ccfi_in_vault_p (address)
	 || (address >= (uintptr_t)ccfi_code_start
	     && address < (uintptr_t)ccfi_code_end);
}

/* A stock setcontext checks nothing.  */
static inline void
ccfi_allow_setcontext (void *frame)
{
  (void)frame;
}

#endif /* !__ASSEMBLER__ */
#endif
