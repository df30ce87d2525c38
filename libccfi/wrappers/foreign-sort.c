/* Lending records to a sort that is not libc's.  It may move them byte by
   byte, and its comparison may call their callbacks.  So each offset at which
   some record has a slot is loose in all of them meanwhile.  Afterwards a slot
   gets a tag again if its pointer had one at that offset before.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/foreign-sort.h"

#include "libccfi/slots/copies.h"
#include "libccfi/slots/unbind.h"
#include "libccfi/support/memory.h"
#include "libccfi/tags/walk.h"
#include "libccfi/wrappers/saved-tags.h"

/* One of the slots that held some pointer at some offset.  */
struct witness
{
  uint64_t tag; /* 0 in an empty entry.  */
  uintptr_t slot;
  struct ccfi_pointer pointer;
};

/* A hash table that is at most half full.  */
struct witnesses
{
  size_t capacity;
  size_t count;
  struct witness entries[];
};

struct loan
{
  uintptr_t records;
  size_t count;
  size_t size;
  /* Null for lack of memory; the slots then stay loose.  */
  struct witnesses *witnesses;
};

static size_t
room_for (size_t capacity)
{
  return sizeof (struct witnesses) + capacity * sizeof (struct witness);
}

static size_t
offset_in_record (const struct loan *loan, uintptr_t slot)
{
  return (slot - loan->records) % loan->size;
}

/* Whether SLOT, with TAG, lies within one record.  */
static bool
in_record_p (const struct loan *loan, uintptr_t slot, uint64_t tag)
{
  return slot - loan->records < loan->count * loan->size
	 && offset_in_record (loan, slot) + ccfi_slot_size (tag) <= loan->size;
}

/* Return the witness for what SLOT holds, or the empty entry for one.  */
static struct witness *
find_witness (const struct loan *loan, uintptr_t slot)
{
  size_t offset = offset_in_record (loan, slot);
  for (size_t i = ccfi_mix (ccfi_read_word (slot), offset) >> 16;; i++)
    {
      struct witness *entry
	  = &loan->witnesses->entries[i % loan->witnesses->capacity];
      if (!entry->tag)
	return entry;
      if (offset_in_record (loan, entry->slot) != offset)
	continue;
      struct ccfi_pointer pointer = ccfi_read_slot (slot, entry->tag);
      if (pointer.value == entry->pointer.value
	  && pointer.adjustment == entry->pointer.adjustment)
	return entry;
    }
}

static bool
genuine_pointer_p (uint64_t tag, uintptr_t slot)
{
  return ccfi_domain_of (tag) != CCFI_DOMAIN_DATA
	 && ccfi_tag_genuine_p (tag, slot, ccfi_read_slot (slot, tag));
}

static void
note_witness (uint64_t *place, uintptr_t granule, void *data)
{
  const struct loan *loan = data;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  if (!in_record_p (loan, slot, tag) || !genuine_pointer_p (tag, slot)
      || loan->witnesses->count == loan->witnesses->capacity / 2)
    return;
  struct witness *entry = find_witness (loan, slot);
  loan->witnesses->count += !entry->tag;
  /* A slot that was loose must still be.  */
  if (!entry->tag || ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE)
    *entry = (struct witness){ tag, slot, ccfi_read_slot (slot, tag) };
}

static void
loosen_column (uint64_t *place, uintptr_t granule, void *data)
{
  const struct loan *loan = data;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  if (ccfi_loose_for_now_p (tag) || !in_record_p (loan, slot, tag)
      || !genuine_pointer_p (tag, slot))
    return;
  slot = loan->records + offset_in_record (loan, slot);
  for (size_t i = 0; i < loan->count; i++)
    ccfi_sign_loose (slot + i * loan->size, CCFI_LOOSE_FOR_NOW);
}

/* Protected data has no loose check, and stays unbound.  */
static void
unbind_data_column (uint64_t *place, uintptr_t granule, void *data)
{
  const struct loan *loan = data;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  if (ccfi_domain_of (tag) != CCFI_DOMAIN_DATA
      || !in_record_p (loan, slot, tag)
      || !ccfi_tag_genuine_p (tag & ~(uint64_t)CCFI_TAG_MOVED, slot,
			      ccfi_read_slot (slot, tag)))
    return;
  slot = loan->records + offset_in_record (loan, slot);
  for (size_t i = 0; i < loan->count; i++)
    ccfi_unbind (slot + i * loan->size, tag);
}

static void
visit_records (const struct loan *loan, ccfi_tag_visitor *visit)
{
  ccfi_table_visit (loan->records, loan->count * loan->size, false, visit,
		    (void *)loan);
}

size_t
ccfi_lend_records (void *records, size_t count, size_t size)
{
  struct loan loan = { (uintptr_t)records, count, size, NULL };
  size_t tags = count > 1 ? ccfi_count_tags (loan.records, count * size) : 0;
  if (tags == 0)
    return 0;

  size_t capacity = 2 * tags;
  loan.witnesses = ccfi_borrow (room_for (capacity));
  if (loan.witnesses)
    {
      loan.witnesses->capacity = capacity;
      loan.witnesses->count = 0;
      /* ThreadSanitizer would see a memset, but not how the memory is shared.
       */
      for (size_t i = 0; i < capacity; i++)
	loan.witnesses->entries[i].tag = 0;
      visit_records (&loan, note_witness);
    }
  visit_records (&loan, loosen_column);
  visit_records (&loan, unbind_data_column);
  return (uintptr_t)loan.witnesses;
}

static void
sign_again (uint64_t *place, uintptr_t granule, void *data)
{
  const struct loan *loan = data;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  if (!ccfi_loose_for_now_p (tag) || !in_record_p (loan, slot, tag))
    return;
  const struct witness *entry = find_witness (loan, slot);
  struct ccfi_transfer transfer
      = { slot, entry->slot, slot, ccfi_slot_size (entry->tag) };
  if (!entry->tag
      || !ccfi_carry_tag (&transfer, entry->tag, entry->slot & -CCFI_GRANULE))
    ccfi_tag_write (place, 0);
}

void
__ccfi_sorted (void *records, size_t count, size_t size, size_t ticket)
{
  struct loan loan = { (uintptr_t)records, count, size, (void *)ticket };
  if (!loan.witnesses)
    return;
  visit_records (&loan, sign_again);
  ccfi_give_back (loan.witnesses, room_for (loan.witnesses->capacity));
}
