/* Reports that say what would help, should they be false alarms.  Refusals are
   many and reports are few, so this is worked out only for a report.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/diagnosis.h"

#include "libccfi/loose/callable.h"
#include "libccfi/modules/modules.h"
#include "libccfi/report/refusals.h"
#include "libccfi/slots/slots.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/tags/facts.h"

static bool
diagnose (uintptr_t data)
{
  struct ccfi_violation *violation = (struct ccfi_violation *)data;
  struct ccfi_load load = { .slot = violation->slot,
			    .pointer = { violation->value, 0 },
			    .access = violation->access,
			    .name = violation->name,
			    .node = violation->node };
  if (!ccfi_read_only_p ((uintptr_t)load.name))
    return false;
  struct ccfi_unsigned_pointer pointer = ccfi_unsigned_load (&load);
  /* The ignorelist lifts the check of a callback's type too.  */
  if (ccfi_domain_of (load.access) == CCFI_DOMAIN_FUNCTION)
    load.access &= ~CCFI_TYPE_MASK;
  violation->no_valid_target = !ccfi_passes_loose_check_p (&load);
  violation->likely_writer = ccfi_likely_writer (&pointer);
  return true;
}

void
ccfi_report_use (struct ccfi_violation violation)
{
  /* That may take system calls which the program's sandbox forbids.  */
  if (violation.slot && !ccfi_known_p (ccfi_fact (CCFI_CLAIM_SANDBOXED, 0, 0)))
    ccfi_test_with_room (diagnose, (uintptr_t)&violation);
  ccfi_report (&violation);
}

/* The pointer may have met more checks since its refusal.  Report those that
   would refuse it once the first is settled.  */
uintptr_t
ccfi_refusal_called (size_t index)
{
  const int longest_chain = 16;
  struct ccfi_violation first = ccfi_refusal_at (index);
  for (int i = 0; i < longest_chain && first.earlier; i++)
    first = ccfi_refusal_at (first.earlier - 1);
  ccfi_report_use (first);

  struct ccfi_violation later = ccfi_refusal_at (index);
  for (int i = 0; i < longest_chain && later.earlier; i++)
    {
      if (!ccfi_callable_p (later.value,
			    first.slot ? CCFI_ANY_TYPE : later.access))
	ccfi_report (&later);
      later = ccfi_refusal_at (later.earlier - 1);
    }
  return first.value;
}
