/* libseccomp and its kin set their filters by prctl or syscall.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/sandboxes.h"

#include "libccfi/modules/linkage.h"
#include "libccfi/modules/origin.h"

#include <link.h>

static bool
may_set_filter_p (const struct ccfi_module *module)
{
  static const ccfi_short_name names[] = { "prctl", "syscall" };
  if (module->role == CCFI_MODULE_HARDENED)
    return ccfi_stock_code_of (module) != CCFI_NO_STOCK_CODE;
  return module->role == CCFI_MODULE_STOCK
	 && ccfi_imports_one_of_p (module, names, ARRAY_LENGTH (names));
}

bool
ccfi_unseen_filter_possible_p (void)
{
  /* To look at a late module takes system calls.  */
  if (ccfi_state.last_permanent && ccfi_state.last_permanent->l_next)
    return true;

  static size_t cleared;
  static bool found;
  size_t next = __atomic_load_n (&cleared, __ATOMIC_RELAXED);
  for (; next < ccfi_state.module_count; next++)
    {
      if (__atomic_load_n (&found, __ATOMIC_RELAXED)
	  || may_set_filter_p (&ccfi_state.modules[next]))
	{
	  __atomic_store_n (&found, true, __ATOMIC_RELAXED);
	  return true;
	}
      __atomic_store_n (&cleared, next + 1, __ATOMIC_RELAXED);
    }
  return false;
}
