/* Signing and checking the jmp_buf of a stock glibc.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_JUMPS_H
#define CCFI_JUMPS_H

#include "libccfi/support/runtime.h"

#include <setjmp.h>

/* BUFFER is about to be filled with these three registers.  */
void ccfi_sign_jump (jmp_buf buffer, uintptr_t rip, uintptr_t rsp,
		     uintptr_t rbp);

/* libc's two.  Under _FORTIFY_SOURCE the name longjmp means the second.  */
_Noreturn void plain_longjmp (jmp_buf buffer, int value) __asm__ ("longjmp");
_Noreturn void __longjmp_chk (jmp_buf buffer, int value);

/* The two with a check, for calls through a pointer.  */
_Noreturn void ccfi_longjmp (jmp_buf buffer, int value);
_Noreturn void ccfi_longjmp_chk (jmp_buf buffer, int value);

#endif
