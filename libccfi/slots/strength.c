/* Counting a load's check by what it would do without the slot's tags.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/strength.h"

#include "libccfi/loose/stock.h"
#include "libccfi/slots/data.h"

static bool
loosened_p (const struct ccfi_load *load)
{
  const uintptr_t keys[] = { load->slot, load->slot + CCFI_INITIAL_TAGS };
  for (size_t i = 0; i < ARRAY_LENGTH (keys); i++)
    {
      uint64_t tag = ccfi_table_get (keys[i]);
      if (ccfi_tag_genuine_p (tag, keys[i], load->pointer))
	return ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE;
    }
  return false;
}

static enum ccfi_reason
reason_for (const struct ccfi_load *load)
{
  enum ccfi_slot_class slot_class = ccfi_class_of (load->access);
  if (ccfi_domain_of (load->access) == CCFI_DOMAIN_DATA)
    return ccfi_data_excuse (load);
  if (slot_class == CCFI_CLASS_LOOSE || slot_class == CCFI_CLASS_READ_ONLY)
    return CCFI_LOOSE_SLOT;
  if (loosened_p (load))
    return CCFI_LOOSENED_SLOT;

  enum ccfi_reason reason = ccfi_load_excuse (load);
  return reason == CCFI_STOCK_WRITER
		 && !ccfi_stock_reaches_p (slot_class, (uintptr_t)load->name)
	     ? CCFI_BASE_VALUE
	     : reason;
}

void
ccfi_count_load (const struct ccfi_load *load)
{
  if (!ccfi_checking_p ())
    return;
  if (ccfi_null_load_p (load))
    {
      ccfi_count (&ccfi_state.counters->null_loads, 1);
      return;
    }

  uint64_t macs = ccfi_own_macs;
  enum ccfi_reason reason = reason_for (load);
  struct ccfi_site_names *names
      = ccfi_count_check (reason, load->caller, load->name);
  if (names && reason == CCFI_STOCK_WRITER)
    ccfi_set_site_text (names->writer,
			ccfi_stock_writer (ccfi_class_of (load->access),
					   (uintptr_t)load->name));
  ccfi_uncount_macs (macs);
}
