/* The part of start-up that is particular to abi=sysv.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/execute-only.h"
#include "libccfi/sysv/vault.h"
#include "libccfi/tags/tags.h"
#include "libccfi/tags/walk.h"
#include "libccfi/wrappers/signal-context.h"

struct ccfi_tables ccfi_own_tables;

/* A tag made with the placeholder is worthless under the real key.  A pointer
   becomes loose, since its slot may be gone; data has no such state.  */
CCFI_COLD static void
renew_early_tag (uint64_t *place, uintptr_t granule, void *data)
{
  (void)data;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  if (ccfi_domain_of (tag) == CCFI_DOMAIN_DATA)
    ccfi_sign_slot (slot, ccfi_read_slot (slot, tag),
		    tag & CCFI_TAG_KIND_MASK);
  else
    ccfi_sign_loose (slot, 0);
}

bool
ccfi_key_hidden_under_p (uint32_t pkru)
{
  return ccfi_hidden_under_p (ccfi_vault, pkru);
}

void
ccfi_key_start (void)
{
  ccfi_vault_open ();
  ccfi_table_visit_all (renew_early_tag, NULL);
}
