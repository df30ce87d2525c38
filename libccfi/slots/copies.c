/* Carrying tags along with bytes of no known type.  Only a genuine tag is
   signed again, so no copy makes a bad pointer good.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/copies.h"

#include "libccfi/slots/data.h"
#include "libccfi/slots/slots.h"
#include "libccfi/tags/walk.h"

#include <string.h>

/* Whether to write the destination would change bytes still to be read.  */
static bool
overlaps_source_p (const struct ccfi_transfer *transfer)
{
  return transfer->to - transfer->bytes < transfer->size
	 || transfer->bytes - transfer->to < transfer->size;
}

bool
ccfi_carry_tag (const struct ccfi_transfer *transfer, uint64_t tag,
		uintptr_t granule)
{
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  size_t offset = slot - transfer->from;
  if (offset >= transfer->size
      || transfer->size - offset < ccfi_slot_size (tag))
    return false;

  struct ccfi_pointer pointer = ccfi_read_slot (transfer->bytes + offset, tag);
  if (unlikely (ccfi_domain_of (tag) == CCFI_DOMAIN_DATA))
    return ccfi_carry_data (tag, slot, pointer, transfer->to + offset);
  if (!ccfi_tag_genuine_p (tag, slot, pointer))
    return false;

  uintptr_t to = transfer->to + offset;
  uint32_t kind = tag & CCFI_TAG_KIND_MASK;
  if (ccfi_domain_of (tag) == CCFI_DOMAIN_VTABLE)
    kind |= CCFI_TAG_MOVED;
  if (ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE)
    ccfi_sign_loose (to, kind & CCFI_TYPE_MASK);
  else if (overlaps_source_p (transfer))
    ccfi_sign_slot (to, pointer, kind);
  else
    ccfi_sign_copy (to, pointer, kind);
  return true;
}

/* A signal handler may copy a slot whose store it has interrupted.  */
static void
carry_one (uint64_t *place, uintptr_t granule, void *transfer)
{
  uint64_t tag = ccfi_tag_read (place);
  if (ccfi_carry_tag (transfer, tag, granule))
    return;
  uint64_t predecessor = ccfi_tag_read (ccfi_predecessor_of (place, tag));
  if (predecessor)
    ccfi_carry_tag (transfer, predecessor, granule);
}

void
ccfi_carry (const struct ccfi_transfer *transfer)
{
  if (transfer->to == transfer->from)
    return;
  /* As in memmove, an overlap decides the direction.  */
  if (transfer->to - transfer->from < transfer->size)
    ccfi_table_visit (transfer->from, transfer->size, true, carry_one,
		      (void *)transfer);
  else
    ccfi_table_visit (transfer->from, transfer->size, false, carry_one,
		      (void *)transfer);
}

void
ccfi_copy_slowly (uintptr_t caller, void *to, const void *from, size_t size)
{
  (void)caller;
  ccfi_carry (&(struct ccfi_transfer){ (uintptr_t)to, (uintptr_t)from,
				       (uintptr_t)from, size });
}

void *
__ccfi_memmove (void *to, const void *from, size_t size)
{
  ccfi_copy_slowly (0, to, from, size);
  return memmove (to, from, size);
}
