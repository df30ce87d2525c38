/* Signing the pointer that hardened code stores in a slot.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/slots.h"

#include "libccfi/entries/light.h"
#include "libccfi/loose/callable.h"
#include "libccfi/loose/vtables.h"

struct ccfi_handover ccfi_handovers[1 << CCFI_HANDOVER_BITS];

struct ccfi_handover *
ccfi_handover_of (uintptr_t slot)
{
  return &ccfi_handovers[ccfi_mix (slot, 0) >> (64 - CCFI_HANDOVER_BITS)];
}

/* A value that may have been spilled since its check gets the loose one, or
   a store would make anything valid.  */
static bool
deserves_tag_p (struct ccfi_pointer pointer, uint32_t access)
{
  if (!pointer.value || pointer.value >> CCFI_ADDRESS_BITS)
    return false;
  if (access & CCFI_ACCESS_VERIFIED || !ccfi_checking_p ())
    return true;
  if (ccfi_domain_of (access) == CCFI_DOMAIN_VTABLE)
    return ccfi_vtable_fits_p (pointer.value, "");
  return (ccfi_domain_of (access) == CCFI_DOMAIN_METHOD && pointer.value % 2)
	 || ccfi_callable_p (pointer.value);
}

/* Whether the store leaves OLD_TAG in place, if that is a loose mark.
   Clearing a slot says nothing about how it will be filled, and a bare
   pointer may be the very cast that the mark was made for.  */
static bool
keeps_loose_mark_p (uint64_t old_tag, uintptr_t slot, uintptr_t value,
		    uint32_t access)
{
  return unlikely (ccfi_domain_of (old_tag) == CCFI_DOMAIN_LOOSE)
	 && (!value
	     || (access & CCFI_ACCESS_BARE
		 && ccfi_tag_matches_p (old_tag, slot,
					(struct ccfi_pointer){ 0, 0 },
					CCFI_LOOSE_KIND | CCFI_LOOSE_STICKY)));
}

/* Programs replace a callback while another thread or a signal handler calls
   it.  Keep the old tag in reach until the slot has the new value.  */
static void
replace_pointer (uintptr_t slot, uintptr_t value, uint64_t *place,
		 uint64_t old_tag, uint64_t tag)
{
  struct ccfi_handover *handover = ccfi_handover_of (slot);
  ccfi_tag_write (&handover->old_tag, old_tag);
  ccfi_tag_write (place, tag);
  ccfi_write_word (slot, value);
  ccfi_tag_write (&handover->completed, handover->completed + 1);
  ccfi_tag_write (&handover->old_tag, 0);
}

void
ccfi_store (uintptr_t slot, struct ccfi_pointer pointer, uint32_t access)
{
  if (unlikely (ccfi_state.mode == CCFI_OFF))
    return;
  if (unlikely (!ccfi_adjustment_fits_p (pointer.adjustment)))
    {
      ccfi_mark_loose (slot, 0);
      return;
    }

  uint64_t tag = 0;
  if (deserves_tag_p (pointer, access))
    tag = ccfi_make_tag (slot, pointer, access & CCFI_ACCESS_KIND_MASK);
  uint64_t *place = tag ? ccfi_table_place (slot) : ccfi_table_find (slot);
  uint64_t old_tag = place ? ccfi_tag_read (place) : 0;
  if (old_tag == tag
      || keeps_loose_mark_p (old_tag, slot, pointer.value, access))
    return;

  /* Loose slots, volatile ones among them, are read with no tag.  */
  if (old_tag && ccfi_domain_of (access) != CCFI_DOMAIN_METHOD
      && ccfi_class_of (access) != CCFI_CLASS_LOOSE)
    replace_pointer (slot, pointer.value, place, old_tag, tag);
  else
    ccfi_tag_write (place, tag);
}

void
ccfi_store_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
		   uint32_t access)
{
  (void)caller;
  ccfi_store (slot, (struct ccfi_pointer){ value, 0 }, access);
}

void
__ccfi_store_method (ccfi_method_slot slot, ccfi_code value,
		     intptr_t adjustment, uint32_t access)
{
  ccfi_store ((uintptr_t)slot,
	      (struct ccfi_pointer){ (uintptr_t)value, adjustment }, access);
}
