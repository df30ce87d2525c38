/* The part of start-up that is particular to abi=pinned.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/facts.h"
#include "libccfi/wrappers/signals.h"
#include "libccfi/wrappers/sort.h"

void
ccfi_key_start (void)
{
  /* The key is there already.  But libc is hardened, and checks our callback
     like any other.  */
  ccfi_learn (
      ccfi_fact (CCFI_CLAIM_ALLOWED, (uintptr_t)ccfi_compare_pointed_to, 0));
}

/* All of libc's ways to install a handler lead to us anyway.  */

void
ccfi_signals_start_module (void)
{
}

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
  return ccfi_signal_stub_p (address);
}
