/* Stubs that stand in for bad function pointers.
   SPDX-License-Identifier: MIT  */

#include "libccfi/report/refusals.h"

/* When enforcing, these shape only the message: every stub is fatal.  */
static struct ccfi_violation pending[CCFI_REFUSAL_COUNT];

static ccfi_code
stub (size_t index)
{
  return (ccfi_code)(uintptr_t)(ccfi_refusal_stubs
				+ index * CCFI_REFUSAL_SIZE);
}

/* In audit mode a stub goes on to its pointer, so it is never reused.  */
static ccfi_code
refuse_for_audit (const struct ccfi_violation *violation, size_t first)
{
  for (size_t i = 0; i < CCFI_REFUSAL_COUNT && !ccfi_reported_p (violation);
       i++)
    {
      size_t index = (first + i) % CCFI_REFUSAL_COUNT;
      struct ccfi_violation *entry = &pending[index];
      uintptr_t held = 0;
      if (__atomic_compare_exchange_n (&entry->value, &held, violation->value,
				       false, __ATOMIC_RELAXED,
				       __ATOMIC_RELAXED))
	{
	  *entry = *violation;
	  return stub (index);
	}
      if (held == violation->value && entry->caller == violation->caller)
	return stub (index);
    }
  /* With no stub left, report now what may never be called.  */
  ccfi_report (violation);
  return (ccfi_code)violation->value;
}

ccfi_code
ccfi_refuse (const struct ccfi_violation *violation)
{
  /* Equal values get equal stubs, so that copies still compare equal.  */
  size_t index = ccfi_mix (violation->value, 0) >> (64 - CCFI_REFUSAL_BITS);
  if (ccfi_state.mode == CCFI_AUDIT)
    return refuse_for_audit (violation, index);
  pending[index] = *violation;
  return stub (index);
}

uintptr_t
ccfi_refusal_called (size_t index)
{
  const struct ccfi_violation *violation
      = &pending[index % CCFI_REFUSAL_COUNT];
  ccfi_report (violation);
  return violation->value;
}
