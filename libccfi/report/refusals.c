/* Stubs that stand in for refused function pointers.
   SPDX-License-Identifier: MIT  */

#include "libccfi/report/refusals.h"

#include "libccfi/modules/modules.h"

extern const char ccfi_refusal_stubs[] CCFI_INTERNAL;

/* When enforcing, every stub is fatal and what it reveals gets no tag.  So to
   overwrite these gains nothing.  __ccfi_reveal reads the first two.  */
uintptr_t ccfi_refused_values[CCFI_REFUSAL_COUNT];
bool ccfi_stubs_ran_out;
static struct ccfi_violation latest[CCFI_REFUSAL_COUNT];

enum
{
  POOL_SIZE = CCFI_REFUSAL_COUNT / 2,
  MOST_PROBES = 32,
  PREFIX_SHIFT = 48,
  /* No slot has a genuine tag of this domain.  */
  NOTE = CCFI_DOMAIN_RUNTIME << CCFI_DOMAIN_SHIFT
};

static uintptr_t
stub (size_t index)
{
  return (uintptr_t)ccfi_refusal_stubs + index * CCFI_REFUSAL_SIZE;
}

/* No other value of the kernel's half is ever refused.  */
static bool
vsyscall_p (uintptr_t value)
{
  return (intptr_t)value < 0;
}

/* Return the index of VIOLATION's stub, or -1.  Leftovers are legion, so
   addresses of code have a pool of their own.  */
static int
take_stub (const struct ccfi_violation *violation)
{
  bool code
      = vsyscall_p (violation->value) || ccfi_read_only_p (violation->value);
  int pool = code ? 0 : POOL_SIZE;
  uint32_t first = ccfi_mix (violation->value, violation->caller) >> 32;
  for (int i = 0; i < MOST_PROBES; i++)
    {
      int index = pool + (int)((first + i) % POOL_SIZE);
      uintptr_t held = 0;
      if (__atomic_compare_exchange_n (&ccfi_refused_values[index], &held,
				       violation->value, false,
				       __ATOMIC_RELAXED, __ATOMIC_RELAXED)
	  || (held == violation->value
	      && latest[index].caller == violation->caller))
	return index;
    }
  return -1;
}

CCFI_COLD ccfi_code
ccfi_refuse (const struct ccfi_violation *violation)
{
  uintptr_t value = violation->value;
  bool auditing = ccfi_state.mode == CCFI_AUDIT;
  if (ccfi_refusal_p (value) || (auditing && ccfi_reported_p (violation)))
    return (ccfi_code)value;

  int index = take_stub (violation);
  if (index >= 0)
    {
      latest[index] = *violation;
      return (ccfi_code)stub (index);
    }
  /* Audit mode must go on, so it reports now what may never be called.  A
     wider value is no address, unless it is in the vsyscall page.  */
  if (auditing || vsyscall_p (value))
    ccfi_report (violation);
  if (auditing || value >> CCFI_ADDRESS_BITS)
    return (ccfi_code)value;
  __atomic_store_n (&ccfi_stubs_ran_out, true, __ATOMIC_RELAXED);
  return (ccfi_code)((uintptr_t)CCFI_STUBLESS_PREFIX << PREFIX_SHIFT
		     | value << 1);
}

uintptr_t
ccfi_reveal (uintptr_t value)
{
  uintptr_t offset = value - (uintptr_t)ccfi_refusal_stubs;
  if (offset / CCFI_REFUSAL_SIZE < CCFI_REFUSAL_COUNT)
    return __atomic_load_n (&ccfi_refused_values[offset / CCFI_REFUSAL_SIZE],
			    __ATOMIC_RELAXED);
  if (value >> PREFIX_SHIFT == CCFI_STUBLESS_PREFIX
      && __atomic_load_n (&ccfi_stubs_ran_out, __ATOMIC_RELAXED))
    return value % ((uintptr_t)1 << PREFIX_SHIFT) >> 1;
  return value;
}

uint64_t
ccfi_refusal_note (uintptr_t refusal)
{
  uintptr_t index = (refusal - stub (0)) / CCFI_REFUSAL_SIZE;
  return index < CCFI_REFUSAL_COUNT ? NOTE | index : 0;
}

uintptr_t
ccfi_noted_refusal (uint64_t tag, uintptr_t value)
{
  uint64_t index = tag ^ NOTE;
  return index < CCFI_REFUSAL_COUNT && ccfi_reveal (stub (index)) == value
	     ? stub (index)
	     : 0;
}

CCFI_COLD ccfi_code
ccfi_refuse_again (struct ccfi_violation violation)
{
  uintptr_t refusal = violation.value;
  uintptr_t earlier = (refusal - stub (0)) / CCFI_REFUSAL_SIZE;
  if (ccfi_state.mode != CCFI_AUDIT || earlier >= CCFI_REFUSAL_COUNT
      || latest[earlier].caller == violation.caller)
    return (ccfi_code)refusal;
  violation.value = ccfi_reveal (refusal);
  violation.earlier = earlier + 1;
  int index = take_stub (&violation);
  if (index < 0)
    return (ccfi_code)refusal;
  latest[index] = violation;
  return (ccfi_code)stub (index);
}

struct ccfi_violation
ccfi_refusal_at (size_t index)
{
  struct ccfi_violation violation = latest[index % CCFI_REFUSAL_COUNT];
  violation.value = ccfi_refused_values[index % CCFI_REFUSAL_COUNT];
  violation.likely_writer = NULL;
  if (ccfi_state.mode != CCFI_AUDIT)
    violation.earlier = 0;
  return violation;
}
