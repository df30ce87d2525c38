/* Stubs that stand in for bad function pointers.
   SPDX-License-Identifier: MIT  */

#include "refusals.h"

/* These shape only the message: every stub stops the program.  */
static struct ccfi_violation pending[CCFI_REFUSAL_COUNT];

ccfi_code
ccfi_refuse (const struct ccfi_violation *violation)
{
  /* Equal values get equal stubs, so that copies still compare equal.  */
  size_t index = ccfi_mix (violation->value, 0) >> (64 - CCFI_REFUSAL_BITS);
  pending[index] = *violation;
  return (ccfi_code)(uintptr_t)(ccfi_refusal_stubs
				+ index * CCFI_REFUSAL_SIZE);
}

void
ccfi_refusal_called (size_t index)
{
  ccfi_report (&pending[index % CCFI_REFUSAL_COUNT]);
}
