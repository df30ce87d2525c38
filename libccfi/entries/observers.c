/* Counting the call of a light routine that is about to be made.  The quick
   paths count nothing, so this repeats their conditions for a MAC;
   ccfi.runtime/counters.exp compares it with the instructions that run.
   SPDX-License-Identifier: MIT  */

#include "libccfi/entries/save-registers.h"
#include "libccfi/loose/callable.h"
#include "libccfi/report/refusals.h"
#include "libccfi/slots/strength.h"

/* Only counting.S calls these.  */
typedef void observer (const struct ccfi_saved_registers *saved);
observer ccfi_observe_callable, ccfi_observe_load, ccfi_observe_load_method,
    ccfi_observe_redirect_callable, ccfi_observe_seal, ccfi_observe_store;

static void
count_call (bool quick_mac)
{
  ccfi_state.counters->pointers_counted = true;
  if (quick_mac && ccfi_checking_p ())
    ccfi_count (&ccfi_state.counters->pointer_macs, 1);
}

/* Whether a quick path gets beyond its first tests with these two.  */
static bool
quick_p (uintptr_t value, uintptr_t slot)
{
  return !ccfi_state.under_valgrind
	 && (value | slot) >> CCFI_ADDRESS_BITS == 0;
}

static void
observe_load (const struct ccfi_saved_registers *saved, intptr_t adjustment,
	      uint32_t access, uintptr_t name)
{
  struct ccfi_load load
      = { saved->rdi,	 ccfi_pointer_of (saved->rax, adjustment),
	  access,	 (const char *)name,
	  saved->caller, 0 };
  count_call (quick_p (load.pointer.value, load.slot)
	      && !load.pointer.adjustment
	      && ccfi_class_of (access) != CCFI_CLASS_READ_ONLY
	      && ccfi_table_get (load.slot));
  ccfi_count_load (&load);
}

void
ccfi_observe_load (const struct ccfi_saved_registers *saved)
{
  observe_load (saved, 0, saved->r8, saved->r9);
}

void
ccfi_observe_load_method (const struct ccfi_saved_registers *saved)
{
  observe_load (saved, (intptr_t)saved->r8, saved->r9, saved->rcx);
}

static void
observe_loose_check (const struct ccfi_saved_registers *saved, bool quick)
{
  uintptr_t value = ccfi_defined (saved->rax);
  count_call (quick && quick_p (value, 0) && value >= CCFI_LOWEST_MAPPING);
  if (ccfi_sentinel_p (value))
    ccfi_count (&ccfi_state.counters->null_loads, 1);
  else
    ccfi_count_check (CCFI_NO_SLOT, saved->caller, NULL);
}

void
ccfi_observe_callable (const struct ccfi_saved_registers *saved)
{
  observe_loose_check (saved, true);
}

void
ccfi_observe_redirect_callable (const struct ccfi_saved_registers *saved)
{
  observe_loose_check (saved, ccfi_state.no_stand_in[ccfi_function_index (
				  saved->rax, CCFI_STAND_IN_BITS)]);
}

void
ccfi_observe_seal (const struct ccfi_saved_registers *saved)
{
  (void)saved;
  count_call (true);
}

void
ccfi_observe_store (const struct ccfi_saved_registers *saved)
{
  uintptr_t value = ccfi_defined (saved->rax);
  uint32_t access = saved->r8;
  bool quick = quick_p (value, saved->rdi) && value;
  bool verified = access & CCFI_ACCESS_VERIFIED;
  if (quick && !verified && ccfi_domain_of (access) == CCFI_DOMAIN_FUNCTION
      && ccfi_checking_p ())
    {
      uint64_t macs = ccfi_own_macs;
      verified = ccfi_cached_callable_p (value, access & CCFI_TYPE_MASK);
      ccfi_uncount_macs (macs);
      count_call (true);
    }
  count_call (quick && verified && !ccfi_refusal_p (value));
}
