/* Scalars with the attribute ccfi_protected.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/data.h"

#include "libccfi/modules/modules.h"
#include "libccfi/report/report.h"

static bool
valid_p (const struct ccfi_load *load)
{
  uint32_t kind = load->access & CCFI_ACCESS_KIND_MASK;
  uint64_t tag = ccfi_table_get (ccfi_tag_key (load->slot, kind));
  return ccfi_tag_matches_p (tag, load->slot, load->pointer, kind)
	 || (!tag && !load->pointer.value && !load->pointer.adjustment)
	 || !ccfi_checking_p ()

	 || (!tag && ccfi_read_only_p (load->slot));
}

void
ccfi_check_data (const struct ccfi_load *load)
{
  if (!valid_p (load))
    ccfi_report (&(struct ccfi_violation){
	CCFI_DOMAIN_DATA, ccfi_join_data (load->pointer), load->slot,
	load->name, load->caller });
}

void
ccfi_move_data (uintptr_t to, const struct ccfi_load *load)
{
  uint32_t kind = load->access & CCFI_ACCESS_KIND_MASK;
  if (ccfi_state.mode == CCFI_OFF)
    return;
  if (valid_p (load))
    ccfi_sign_slot (to, load->pointer, kind);
  else
    /* With no tag at all, a corrupt zero would pass.  */
    ccfi_tag_write (ccfi_table_place (ccfi_tag_key (to, kind)),
		    ccfi_tag_fields (to, kind));
}

uint64_t
__ccfi_load_data (void *slot, uint64_t value, uint32_t access,
		  const char *name, size_t size)
{
  (void)size;
  ccfi_check_data (&(struct ccfi_load){ (uintptr_t)slot,
					ccfi_split_data (value), access, name,
					CCFI_CALLER () });
  return value;
}

void
__ccfi_store_data (void *slot, uint64_t value, uint32_t access, size_t size)
{
  (void)size;
  if (ccfi_state.mode != CCFI_OFF)
    ccfi_sign_slot ((uintptr_t)slot, ccfi_split_data (value),
		    access & CCFI_ACCESS_KIND_MASK);
}
