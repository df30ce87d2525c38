/* libseccomp and its kin set their filters by prctl or syscall.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/sandboxes.h"

#include "libccfi/modules/linkage.h"
#include "libccfi/modules/origin.h"

#include <link.h>

static bool
may_set_filter_p (const struct ccfi_module *module)
{
  /* No hook sees a call through a pointer, or what a module did before it was
     closed again.  */
  static const ccfi_short_name names[] = { "prctl", "syscall", "dlmopen" };
  bool hardened = module->role == CCFI_MODULE_HARDENED;
  return (hardened || module->role == CCFI_MODULE_STOCK)
	 && (ccfi_imports_one_of_p (module, names, ARRAY_LENGTH (names))
	     || ccfi_opens_modules_p (module)
	     || (hardened
		 && ccfi_stock_code_of (module) != CCFI_NO_STOCK_CODE));
}

static bool
permanent_may_set_filter_p (void)
{
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    if (may_set_filter_p (&ccfi_state.modules[i]))
      return true;
  return false;
}

bool
ccfi_unseen_filter_possible_p (void)
{
  /* To look at a late module takes system calls.  */
  if (ccfi_state.last_permanent && ccfi_state.last_permanent->l_next)
    return true;

  static enum { UNASKED, NONE_MAY, ONE_MAY } known;
  int answer = __atomic_load_n (&known, __ATOMIC_RELAXED);
  if (answer == UNASKED)
    {
      answer = permanent_may_set_filter_p () ? ONE_MAY : NONE_MAY;
      __atomic_store_n (&known, answer, __ATOMIC_RELAXED);
    }
  return answer == ONE_MAY;
}
