/* How strong the executed checks are, and where the weaker ones stand.
   SPDX-License-Identifier: MIT  */

#include "libccfi/report/sites.h"

#include "libccfi/modules/functions.h"
#include "libccfi/support/counters.h"
#include "libccfi/support/line.h"

#include <string.h>

void
ccfi_set_site_text (char *name, const char *text)
{
  if (text)
    memcpy (name, text, strnlen (text, CCFI_SITE_TEXT - 1));
}

static void
describe (struct ccfi_site_names *names, uintptr_t address, const char *slot)
{
  uint64_t macs = ccfi_own_macs;
  struct ccfi_module module;
  if (ccfi_module_find (address, &module))
    {
      names->offset = address - module.bias;
      ccfi_set_site_text (names->module,
			  *module.path ? module.path : ccfi_program_path ());
      ccfi_set_site_text (names->function,
			  ccfi_function_name (&module, address));
      ccfi_set_site_text (names->slot, slot);
    }
  ccfi_uncount_macs (macs);
}

struct ccfi_site_names *
ccfi_count_check (enum ccfi_reason reason, uintptr_t caller, const char *name)
{
  /* A site that finds no room is still in the totals.  */
  const size_t most_probes = 64;
  struct ccfi_sites *all = ccfi_state.sites;
  ccfi_count (&all->checks[reason], 1);
  if (reason == CCFI_NO_REASON)
    return NULL;

  uint64_t key = caller * CCFI_REASONS + reason;
  size_t home = ccfi_mix (key, 0) >> (64 - CCFI_SITE_BITS);
  for (size_t probe = 0; probe < most_probes; probe++)
    {
      size_t index = (home + probe) % ARRAY_LENGTH (all->sites);
      struct ccfi_site *site = &all->sites[index];
      uint64_t found = __atomic_load_n (&site->key, __ATOMIC_RELAXED);
      bool first = !found
		   && __atomic_compare_exchange_n (&site->key, &found, key,
						   false, __ATOMIC_RELAXED,
						   __ATOMIC_RELAXED);
      if (!first && found != key)
	continue;
      ccfi_count (&site->count, 1);
      if (!first)
	return NULL;
      describe (&all->names[index], caller - 1, name);
      return &all->names[index];
    }
  return NULL;
}
