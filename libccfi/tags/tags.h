/* Making and reading tags, whose layout is in format.h.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_TAGS_H
#define CCFI_TAGS_H

#include "libccfi/support/valgrind.h"
#include "libccfi/tags/mac.h"
#include "libccfi/tags/table.h"

/* What a slot holds.  Only a method pointer has an adjustment; protected data
   keeps its top bits there.  */
struct ccfi_pointer
{
  uintptr_t value;
  intptr_t adjustment;
};

/* Return what the program has given us, initialised or not, as a pointer.  */
static inline struct ccfi_pointer
ccfi_pointer_of (uintptr_t value, intptr_t adjustment)
{
  return (struct ccfi_pointer){ ccfi_defined (value),
				(intptr_t)ccfi_defined (adjustment) };
}

/* The low bits of the adjustment stay clear of the size, which is where the
   type hash would be.  */
static inline struct ccfi_pointer
ccfi_split_data (uint64_t value)
{
  value = ccfi_defined (value);
  return (struct ccfi_pointer){ value % CCFI_PLANE (1),
				(intptr_t)(value >> CCFI_ADDRESS_BITS << 4) };
}

static inline uint64_t
ccfi_join_data (struct ccfi_pointer halves)
{
  return halves.value | (uint64_t)halves.adjustment >> 4 << CCFI_ADDRESS_BITS;
}

/* Return where the table keeps the tag of KIND for SLOT.  */
static inline uintptr_t
ccfi_tag_key (uintptr_t slot, uint64_t kind)
{
  return ccfi_domain_of (kind) == CCFI_DOMAIN_DATA
	     ? slot | CCFI_PLANE (CCFI_FIRST_DATA_PLANE + slot % CCFI_GRANULE)
	     : slot;
}

static inline size_t
ccfi_slot_size (uint64_t kind)
{
  if (ccfi_domain_of (kind) == CCFI_DOMAIN_DATA)
    return (kind - 1) % sizeof (uint64_t) + 1;
  return ccfi_domain_of (kind) == CCFI_DOMAIN_METHOD
	     ? sizeof (struct ccfi_pointer)
	     : sizeof (uintptr_t);
}

static inline struct ccfi_pointer
ccfi_read_slot (uintptr_t slot, uint64_t kind)
{
  if (unlikely (ccfi_domain_of (kind) == CCFI_DOMAIN_DATA))
    {
      uint64_t value = 0;
      for (size_t i = ccfi_slot_size (kind); i--;)
	value = value << 8 | ((const volatile uint8_t *)slot)[i];
      return ccfi_split_data (value);
    }
  struct ccfi_pointer pointer = { ccfi_defined (ccfi_read_word (slot)), 0 };
  if (ccfi_domain_of (kind) == CCFI_DOMAIN_METHOD)
    pointer.adjustment
	= (intptr_t)ccfi_defined (ccfi_read_word (slot + sizeof slot));
  return pointer;
}

static inline bool
ccfi_adjustment_fits_p (intptr_t adjustment)
{
  const uintptr_t limit = (uintptr_t)1 << CCFI_ADJUSTMENT_BITS;
  return (uintptr_t)adjustment + limit / 2 < limit;
}

/* Whether a block has room for all of POINTER's bits.  */
static inline bool
ccfi_signable_p (struct ccfi_pointer pointer)
{
  return pointer.value >> CCFI_ADDRESS_BITS == 0
	 && ccfi_adjustment_fits_p (pointer.adjustment);
}

/* SLOT may be in the plane of initial values.  */
static inline struct ccfi_block
ccfi_slot_block (uintptr_t slot, struct ccfi_pointer pointer, uint32_t kind)
{
  uint64_t adjustment = (uint64_t)pointer.adjustment;
  uint64_t detail = (kind & CCFI_TAG_MOVED ? 1 : 0)
		    | (slot & CCFI_INITIAL_TAGS ? 2 : 0)
		    | adjustment >> 17 << 2;
  uint64_t type = (kind ^ adjustment) & CCFI_TYPE_MASK;
  return (struct ccfi_block){
    ccfi_block_low (pointer.value, ccfi_domain_of (kind), detail),
    slot % CCFI_INITIAL_TAGS | type << CCFI_ADDRESS_BITS
  };
}

static inline uint32_t
ccfi_tag_fields (uintptr_t slot, uint32_t kind)
{
  return kind | (uint32_t)(slot % CCFI_GRANULE) << CCFI_TAG_OFFSET_SHIFT;
}

/* Return the slot that TAG, found at GRANULE, is for.  */
static inline uintptr_t
ccfi_tag_slot (uint64_t tag, uintptr_t granule)
{
  return granule + (tag >> CCFI_TAG_OFFSET_SHIFT) % CCFI_GRANULE;
}

static inline uint64_t
ccfi_make_tag (uintptr_t slot, struct ccfi_pointer pointer, uint32_t kind)
{
  return ccfi_sign (ccfi_slot_block (slot, pointer, kind),
		    ccfi_tag_fields (slot, kind));
}

static inline void
ccfi_sign_slot (uintptr_t slot, struct ccfi_pointer pointer, uint32_t kind)
{
  ccfi_tag_write (ccfi_table_place (ccfi_tag_key (slot, kind)),
		  ccfi_make_tag (slot, pointer, kind));
}

/* A loose tag vouches for no value, only for the slot's lack of a type.  */
static inline void
ccfi_sign_loose (uintptr_t slot, uint32_t stickiness)
{
  ccfi_sign_slot (slot, (struct ccfi_pointer){ 0, 0 },
		  CCFI_LOOSE_KIND | stickiness);
}

static inline void
ccfi_drop_tag (uintptr_t slot)
{
  uint64_t *place = ccfi_table_find (slot);
  if (place && ccfi_tag_read (place))
    ccfi_tag_write (place, 0);
}

/* Whether TAG is the tag of KIND for POINTER in SLOT.  The MAC is computed
   from KIND, not from TAG, so it need not wait for the table.  */
static inline bool
ccfi_tag_matches_p (uint64_t tag, uintptr_t slot, struct ccfi_pointer pointer,
		    uint32_t kind)
{
  return tag % (1 << CCFI_TAG_FIELD_BITS) == ccfi_tag_fields (slot, kind)
	 && ccfi_signable_p (pointer)
	 && ccfi_signed_p (ccfi_slot_block (slot, pointer, kind), tag);
}

/* Whether TAG is a loose tag for SLOT, or of any kind for POINTER in it.  */
static inline bool
ccfi_tag_genuine_p (uint64_t tag, uintptr_t slot, struct ccfi_pointer pointer)
{
  switch (ccfi_domain_of (tag))
    {
    case CCFI_DOMAIN_RETURN:
    case CCFI_DOMAIN_RUNTIME:
      return false;
    case CCFI_DOMAIN_LOOSE:
      pointer = (struct ccfi_pointer){ 0, 0 };
      break;
    case CCFI_DOMAIN_METHOD:
      /* The adjustment has the type hash's place in the block.  */
      if (tag & CCFI_TYPE_MASK)
	return false;
      break;
    case CCFI_DOMAIN_DATA:
      if ((tag & CCFI_TYPE_MASK) > sizeof (uint64_t))
	return false;
      break;
    default:
      pointer.adjustment = 0;
      break;
    }
  return ccfi_tag_matches_p (tag, slot, pointer, tag & CCFI_TAG_KIND_MASK);
}

#endif
