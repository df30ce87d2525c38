/* The functions behind <ccfi.h>.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/callable.h"
#include "libccfi/loose/vtables.h"
#include "libccfi/report/report.h"
#include "libccfi/report/sites.h"
#include "libccfi/tags/tags.h"

/* The header declares these only for the plugin's users.  */
CCFI_EXPORT void __ccfi_macptr (const void *slot);
CCFI_EXPORT void __ccfi_checkptr (const void *slot);

void
__ccfi_macptr (const void *slot)
{
  uintptr_t address = (uintptr_t)slot;
  struct ccfi_pointer pointer = { ccfi_read_word (address), 0 };
  if (ccfi_state.mode == CCFI_OFF)
    return;

  /* The slot's type is not known, so the tag fits any that the value can.  */
  if (ccfi_checking_p () && ccfi_vtable_fits_p (pointer.value, "", 0))
    ccfi_sign_slot (address, pointer,
		    ccfi_access (CCFI_DOMAIN_VTABLE, CCFI_CLASS_PRIVATE, 0)
			| CCFI_TAG_MOVED);
  else if (ccfi_signable_p (pointer)
	   && ccfi_callable_p (pointer.value, CCFI_ANY_TYPE))
    ccfi_sign_slot (
	address, pointer,
	ccfi_access (CCFI_DOMAIN_FUNCTION, CCFI_CLASS_PRIVATE, CCFI_ANY_TYPE));
  else
    ccfi_drop_tag (address);
}

void
__ccfi_checkptr (const void *slot)
{
  uintptr_t address = (uintptr_t)slot;
  uint64_t tag = ccfi_table_get (address);
  struct ccfi_pointer pointer = ccfi_read_slot (address, tag);
  if (!ccfi_checking_p () || (!tag && ccfi_sentinel_p (pointer.value)))
    return;
  bool loose = ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE;
  if (ccfi_counting_p ())
    ccfi_count_check (loose ? CCFI_LOOSENED_SLOT : CCFI_NO_REASON,
		      CCFI_CALLER (), NULL);
  if (ccfi_tag_genuine_p (tag, address, pointer)
      && (!loose || ccfi_callable_p (pointer.value, CCFI_ANY_TYPE)))
    return;
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_FUNCTION,
					 .value = pointer.value,
					 .slot = address,
					 .caller = CCFI_CALLER () });
}
