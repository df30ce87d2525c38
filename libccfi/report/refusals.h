/* Stubs that stand in for refused function pointers.  Programs copy leftovers
   and numbers that they never call, so a failed check is only reported at a
   call.  Until then the stub carries the verdict through registers, arguments
   and results.  Hardened code reveals the value wherever the program could see
   it, so a stub keeps its value for good.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REFUSALS_H
#define CCFI_REFUSALS_H

#define CCFI_REFUSAL_COUNT 1024
#define CCFI_REFUSAL_SIZE 16

/* With no stub left, a refusal is twice its value under these top 16 bits.
   That is even, as a stub is, and no address: a call of it faults.  */
#define CCFI_STUBLESS_PREFIX 0xccf1

#ifndef __ASSEMBLER__

#include "libccfi/report/report.h"

/* Return what stands for VIOLATION's value, and cannot be called.  */
ccfi_code ccfi_refuse (const struct ccfi_violation *violation);

/* VIOLATION's value is a refusal already.  Return that, or in audit mode one
   that remembers both checks.  */
ccfi_code ccfi_refuse_again (struct ccfi_violation violation);

/* Return the value that VALUE stands for if it is a refusal, else VALUE.  */
uintptr_t ccfi_reveal (uintptr_t value);

static inline bool
ccfi_refusal_p (uintptr_t value)
{
  return ccfi_reveal (value) != value;
}

/* A refused pointer is stored as it is.  Return a word to take its tag's
   place, so that its report will name the place where it first failed; or 0.
 */
uint64_t ccfi_refusal_note (uintptr_t refusal);

/* Return the refusal of VALUE that TAG is such a note of, or 0.  */
uintptr_t ccfi_noted_refusal (uint64_t tag, uintptr_t value);

/* Return the violation that stub number INDEX stands for.  */
struct ccfi_violation ccfi_refusal_at (size_t index);

#endif /* !__ASSEMBLER__ */
#endif
