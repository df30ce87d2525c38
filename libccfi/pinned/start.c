/* The part of start-up that is particular to abi=pinned.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/modules.h"
#include "libccfi/tags/facts.h"
#include "libccfi/wrappers/signals.h"
#include "libccfi/wrappers/sort.h"

void
ccfi_key_start (void)
{
  /* The key is there already.  But libc is hardened, and checks our callbacks
     like any other.  */
  const ccfi_code callbacks[] = { (ccfi_code)ccfi_compare_pointed_to,
				  (ccfi_code)ccfi_test_under_lock };
  for (size_t i = 0; i < ARRAY_LENGTH (callbacks); i++)
    ccfi_learn (ccfi_fact (CCFI_CLAIM_CALLABLE, (uintptr_t)callbacks[i], 0));
}

/* All of libc's ways to install a handler lead to us anyway.  */

ccfi_code
ccfi_signal_stand_in (ccfi_code function)
{
  return function;
}

void
ccfi_note_signal_stand_ins (void)
{
}

bool
ccfi_signal_stand_in_p (ccfi_code function)
{
  (void)function;
  return false;
}

bool
ccfi_signal_entry_p (uintptr_t address)
{
  return address == (uintptr_t)ccfi_signal_trampoline;
}
