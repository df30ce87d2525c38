/* System calls made directly: they leave errno alone, cannot be interposed,
   and work before libc has set up thread-local storage.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SYSTEM_H
#define CCFI_SYSTEM_H

#include "libccfi/support/runtime.h"

#include <sys/syscall.h>

/* Return the call's result, or minus the error number.  */
static inline long
ccfi_syscall6 (long number, long a, long b, long c, long d, long e, long f)
{
  register long fourth __asm__ ("r10") = d;
  register long fifth __asm__ ("r8") = e;
  register long sixth __asm__ ("r9") = f;
  __asm__ volatile ("syscall"
		    : "+a"(number)
		    : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth),
		      "r"(sixth)
		    : "rcx", "r11", "memory");
  return number;
}

static inline long
ccfi_syscall (long number, long a, long b, long c)
{
  return ccfi_syscall6 (number, a, b, c, 0, 0, 0);
}

/* Find out whether the process has started in a sandbox.  */
void ccfi_system_start (void);

/* Forbid any change to the mapping of these pages, where that is safe to ask
   for: a filter that is older than mseal may kill on it.  */
void ccfi_lock_mapping (const void *start, size_t size);

/* Likewise before the program has run again since ccfi_system_start.  */
void ccfi_lock_at_start (const void *start, size_t size);

#endif
