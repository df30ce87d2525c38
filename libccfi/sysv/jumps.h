/* Signing and checking the jmp_buf of a stock glibc.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_JUMPS_H
#define CCFI_JUMPS_H

#include "libccfi/support/runtime.h"

#include <setjmp.h>

/* BUFFER is about to be filled with these three registers.  */
void ccfi_sign_jump (jmp_buf buffer, uintptr_t rip, uintptr_t rsp,
		     uintptr_t rbp);

#endif
