/* The loose check, for pointers that no tag can vouch for.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_CALLABLE_H
#define CCFI_CALLABLE_H

#include "libccfi/support/runtime.h"

/* Whether VALUE is null, a small number or no user address at all.  */
static inline bool
ccfi_sentinel_p (uintptr_t value)
{
  const uintptr_t vsyscall_page = 0xffffffffff600000;
  const int widest_address = 56;
  return value < CCFI_LOWEST_MAPPING
	 || (value >> widest_address
	     && value - vsyscall_page >= CCFI_PAGE_SIZE);
}

/* Whether VALUE leads to no code, by the headers of the modules.  mprotect can
   change that, so do not keep the answer.  */
bool ccfi_harmless_p (uintptr_t value);

/* Whether the cache, which is all that the quick paths see, has that the user
   address VALUE is callable as TYPE.  */
bool ccfi_cached_callable_p (uintptr_t value, uint32_t type);

/* Whether VALUE is a function that the process may call through a pointer of
   the type whose hash is TYPE, or harmless.  */
bool ccfi_callable_p (uintptr_t value, uint32_t type);

/* Return VALUE if it is callable, else a stub that names CALLER.  */
ccfi_code ccfi_callable_slowly (uintptr_t caller, ccfi_code value,
				uint32_t type);

/* Likewise for the caller of this, and any type.  */
__attribute__ ((noinline)) ccfi_code ccfi_check_callable (ccfi_code value);

/* Likewise for a TARGET that was spilled, and may be a stand-in.  The stub
   names CALLER, where the type is.  */
ccfi_code ccfi_recheck (ccfi_code target, uintptr_t caller);

/* Report the TARGET of the goto at CALLER, which is none of its labels, unless
   that is generated code.  */
void ccfi_check_goto (uintptr_t target, uintptr_t caller);

/* Make FUNCTION callable, as any type.  */
void ccfi_allow (uintptr_t function);

#endif
