/* Slots whose value is about to change where no tag can follow it.  libitm
   undoes a transaction's stores, and knows nothing of their tags.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/unbind.h"

#include "libccfi/slots/copies.h"
#include "libccfi/slots/data.h"
#include "libccfi/slots/objects.h"
#include "libccfi/tags/walk.h"

void
ccfi_unbind (uintptr_t slot, uint64_t access_or_tag)
{
  if (ccfi_domain_of (access_or_tag) == CCFI_DOMAIN_DATA)
    ccfi_unbind_data (slot);
  else
    ccfi_sign_loose (slot, 0);
}

void
__ccfi_unbind (void *object, size_t size, const char *layout)
{
  (void)size;
  if (ccfi_state.mode == CCFI_OFF || !object)
    return;
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      ccfi_unbind ((uintptr_t)object + offset, run->access);
}

/* The source may not be read outside the transaction, so its tag is taken on
   trust.  */
static void
unbind_copy_of (uint64_t *place, uintptr_t granule, void *data)
{
  const struct ccfi_transfer *transfer = data;
  uint64_t tag = ccfi_tag_read (place);
  size_t offset = ccfi_tag_slot (tag, granule) - transfer->from;
  if (offset < transfer->size
      && transfer->size - offset >= ccfi_slot_size (tag))
    ccfi_unbind (transfer->to + offset, tag);
}

void
__ccfi_unbind_copy (void *to, void *from, size_t size)
{
  struct ccfi_transfer transfer
      = { .to = (uintptr_t)to, .from = (uintptr_t)from, .size = size };
  ccfi_table_visit (transfer.from, size, transfer.to - transfer.from < size,
		    unbind_copy_of, &transfer);
}
