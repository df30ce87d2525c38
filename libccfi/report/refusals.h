/* Stubs that stand in for bad function pointers.  Programs copy leftovers
   that they never call, so a failed load is only reported at a call.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REFUSALS_H
#define CCFI_REFUSALS_H

#define CCFI_REFUSAL_BITS 8
#define CCFI_REFUSAL_COUNT (1 << CCFI_REFUSAL_BITS)
#define CCFI_REFUSAL_SIZE 16

#ifndef __ASSEMBLER__

#include "libccfi/report/report.h"

extern const char ccfi_refusal_stubs[] CCFI_INTERNAL;

/* Return a function that reports VIOLATION.  */
ccfi_code ccfi_refuse (const struct ccfi_violation *violation);

/* Stub number INDEX was called.  In audit mode, return where to go on.  */
uintptr_t ccfi_refusal_called (size_t index);

static inline bool
ccfi_refusal_p (uintptr_t value)
{
  uintptr_t offset = value - (uintptr_t)ccfi_refusal_stubs;
  return offset / CCFI_REFUSAL_SIZE < CCFI_REFUSAL_COUNT
	 && offset % CCFI_REFUSAL_SIZE == 0;
}

#endif /* !__ASSEMBLER__ */
#endif
