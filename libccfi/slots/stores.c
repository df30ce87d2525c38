/* Signing the pointer that hardened code stores in a slot.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/slots.h"

#include "libccfi/loose/callable.h"
#include "libccfi/loose/vtables.h"
#include "libccfi/report/refusals.h"

#include <sys/single_threaded.h>

_Alignas (CCFI_PAGE_SIZE) uint64_t
    ccfi_vptr_predecessors[1 << CCFI_VPTR_PREDECESSOR_BITS];

uint64_t *
ccfi_predecessor_of (uint64_t *place, uint64_t kind)
{
  if (ccfi_domain_of (kind) != CCFI_DOMAIN_VTABLE)
    return place + CCFI_TO_PREDECESSOR;
  uint32_t index
      = ccfi_function_index ((uintptr_t)place, CCFI_VPTR_PREDECESSOR_BITS);
  if (__libc_single_threaded)
    index %= CCFI_LONE_VPTR_PREDECESSORS;
  return &ccfi_vptr_predecessors[index];
}

/* Return what goes in the table for POINTER in SLOT.  */
static uint64_t
tag_for (uintptr_t slot, struct ccfi_pointer pointer, uint32_t access)
{
  if (ccfi_refusal_p (pointer.value))
    return ccfi_refusal_note (pointer.value);
  if (!pointer.value || pointer.value >> CCFI_ADDRESS_BITS)
    return 0;
  return ccfi_make_tag (slot, pointer, access & CCFI_ACCESS_KIND_MASK);
}

/* A value that may have been spilled since its check gets the loose one, or
   a store would make anything valid.  Return VALUE, or else a refusal.  */
static uintptr_t
vetted (uintptr_t caller, uintptr_t value, uint32_t access)
{
  bool virtual_method
      = ccfi_domain_of (access) == CCFI_DOMAIN_METHOD && value % 2;
  if (access & CCFI_ACCESS_VERIFIED || !ccfi_checking_p () || virtual_method
      || ccfi_domain_of (access) == CCFI_DOMAIN_VTABLE
      || ccfi_domain_of (access) == CCFI_DOMAIN_OPS)
    return value;
  return (uintptr_t)ccfi_callable_slowly (caller, (ccfi_code)value,
					  access & CCFI_TYPE_MASK);
}

/* Likewise for a vtable pointer, which has no refusal.  */
static bool
bad_vptr_p (uintptr_t value, uint32_t access)
{
  return ccfi_domain_of (access) == CCFI_DOMAIN_VTABLE
	 && !(access & CCFI_ACCESS_VERIFIED) && ccfi_checking_p ()
	 && !ccfi_vtable_fits_p (value, "", 0);
}

/* Whether the store leaves OLD_TAG in place, if that is a loose tag.
   Clearing a slot says nothing about how it will be filled, and a bare
   pointer may be the very cast that the tag was made for.  */
static bool
keeps_loose_tag_p (uint64_t old_tag, uintptr_t slot, uintptr_t value,
		   uint32_t access)
{
  return unlikely (ccfi_domain_of (old_tag) == CCFI_DOMAIN_LOOSE)
	 && (!value
	     || (access & CCFI_ACCESS_BARE
		 && ccfi_tag_matches_p (old_tag, slot,
					(struct ccfi_pointer){ 0, 0 },
					CCFI_LOOSE_KIND | CCFI_LOOSE_STICKY)));
}

void
ccfi_replace_pointer (uintptr_t slot, uintptr_t value, uint64_t *place,
		      uint64_t tag)
{
  if (!tag)
    {
      ccfi_write_word (slot, value);
      ccfi_tag_write (place, 0);
      return;
    }
  /* If the store is to fault, let it do so while the old tag stands.  */
  ccfi_write_word (slot, ccfi_read_word (slot));
  uint64_t *predecessor = ccfi_predecessor_of (place, tag);
  ccfi_tag_write (predecessor, ccfi_tag_read (place));
  ccfi_tag_write (place, tag);
  ccfi_write_word (slot, value);
  ccfi_tag_write (predecessor, 0);
}

void
ccfi_sign_copy (uintptr_t slot, struct ccfi_pointer pointer, uint32_t kind)
{
  uint64_t *place = ccfi_table_place (ccfi_tag_key (slot, kind));
  uint64_t old_tag = ccfi_tag_read (place);
  uint64_t tag = ccfi_make_tag (slot, pointer, kind);
  if (old_tag && old_tag != tag
      && (ccfi_domain_of (kind) == CCFI_DOMAIN_FUNCTION
	  || ccfi_domain_of (kind) == CCFI_DOMAIN_VTABLE
	  || ccfi_domain_of (kind) == CCFI_DOMAIN_OPS))
    ccfi_replace_pointer (slot, pointer.value, place, tag);
  else
    ccfi_tag_write (place, tag);
}

void
ccfi_store (uintptr_t caller, uintptr_t slot, struct ccfi_pointer pointer,
	    uint32_t access)
{
  if (unlikely (ccfi_state.mode == CCFI_OFF))
    return;
  if (unlikely (!ccfi_adjustment_fits_p (pointer.adjustment)))
    {
      ccfi_sign_loose (slot, 0);
      return;
    }

  pointer.value = vetted (caller, pointer.value, access);
  uint64_t tag = bad_vptr_p (pointer.value, access)
		     ? 0
		     : tag_for (slot, pointer, access);
  uint64_t *place = tag ? ccfi_table_place (slot) : ccfi_table_find (slot);
  uint64_t old_tag = place ? ccfi_tag_read (place) : 0;
  if (old_tag == tag
      || (!ccfi_refusal_p (pointer.value)
	  && keeps_loose_tag_p (old_tag, slot, pointer.value, access)))
    return;

  /* Loose slots, volatile ones among them, are read with no tag.  */
  if (old_tag && ccfi_domain_of (access) != CCFI_DOMAIN_METHOD
      && ccfi_class_of (access) != CCFI_CLASS_LOOSE)
    ccfi_replace_pointer (slot, ccfi_reveal (pointer.value), place, tag);
  else
    ccfi_tag_write (place, tag);
}

void
ccfi_store_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
		   uint32_t access)
{
  ccfi_store (caller, slot, ccfi_pointer_of (value, 0), access);
}

void
__ccfi_store_method (ccfi_method_slot slot, ccfi_code value,
		     intptr_t adjustment, uint32_t access)
{
  ccfi_store (CCFI_CALLER (), (uintptr_t)slot,
	      ccfi_pointer_of ((uintptr_t)value, adjustment), access);
}
