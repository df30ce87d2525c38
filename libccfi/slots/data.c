/* Protected data, one scalar at a time.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/data.h"

#include "libccfi/evidence/fresh-data.h"
#include "libccfi/include/graph.h"
#include "libccfi/modules/modules.h"
#include "libccfi/report/report.h"
#include "libccfi/slots/copies.h"
#include "libccfi/slots/objects.h"
#include "libccfi/slots/statics.h"
#include "libccfi/slots/strength.h"
#include "libccfi/tags/walk.h"

enum
{
  /* In a tag, but not under its MAC: to erase the tag would do as much.  */
  MAY_BE_ZERO = CCFI_TAG_MOVED,
  /* The kind of a tag for any value.  No scalar has this size.  */
  UNBOUND = CCFI_DOMAIN_DATA << CCFI_DOMAIN_SHIFT | (sizeof (uint64_t) + 1)
};

static bool
unbound_p (uint64_t tag, uintptr_t slot)
{
  return ccfi_tag_matches_p (tag & ~(uint64_t)MAY_BE_ZERO, slot,
			     (struct ccfi_pointer){ 0, 0 }, UNBOUND);
}

static bool
tag_vouches_p (uint64_t tag, uintptr_t slot, struct ccfi_pointer value,
	       uint32_t kind)
{
  return ccfi_tag_matches_p (tag & ~(uint64_t)MAY_BE_ZERO, slot, value, kind);
}

static bool
zero_p (struct ccfi_pointer value)
{
  return !value.value && !value.adjustment;
}

/* Whether LOAD's slot, which has TAG, may never have been signed.  */
static bool
never_signed_p (const struct ccfi_load *load, uint64_t tag, uint32_t flags)
{
  if (load->access & CCFI_ACCESS_NAMED)
    return false;
  uint32_t node
      = load->node ? load->node
		   : ccfi_node (CCFI_NODE_DATA, ccfi_name_hash (load->name));
  bool untagged
      = tag & MAY_BE_ZERO || (tag ^ load->access) & CCFI_ACCESS_KIND_MASK;
  bool unset = untagged && flags & (CCFI_RANGE_UNSET | CCFI_RANGE_WRITTEN);
  if (unset && ccfi_regrown_p (node))
    return true;
  return (unset || flags & CCFI_RANGE_WRITTEN
	  || (untagged && zero_p (load->pointer)))
	 && ccfi_unseen_start_p (node);
}

static bool
valid_p (const struct ccfi_load *load, uint32_t flags)
{
  uint32_t kind = load->access & CCFI_ACCESS_KIND_MASK;
  uint64_t tag = ccfi_table_get (ccfi_tag_key (load->slot, kind));
  return tag_vouches_p (tag, load->slot, load->pointer, kind)
	 || !ccfi_checking_p () || unbound_p (tag, load->slot)
	 || (!tag && ccfi_read_only_p (load->slot))
	 || never_signed_p (load, tag, flags)
	 || ccfi_early_static_p (load->slot);
}

enum ccfi_reason
ccfi_data_excuse (const struct ccfi_load *load)
{
  uint64_t tag = ccfi_table_get (ccfi_tag_key (load->slot, load->access));
  if (unbound_p (tag, load->slot))
    return CCFI_LOOSENED_SLOT;
  if (never_signed_p (load, 0, 0))
    return CCFI_ZERO_DATA;
  if (ccfi_read_only_p (load->slot))
    return CCFI_READ_ONLY_SLOT;
  return !tag && ccfi_early_static_p (load->slot) ? CCFI_STARTING_MODULE
						  : CCFI_NO_REASON;
}

void
ccfi_check_data (const struct ccfi_load *load, uint32_t flags)
{
  if (!valid_p (load, flags))
    ccfi_report (
	&(struct ccfi_violation){ .domain = CCFI_DOMAIN_DATA,
				  .value = ccfi_join_data (load->pointer),
				  .slot = load->slot,
				  .name = load->name,
				  .caller = load->caller });
}

void
ccfi_move_data (uintptr_t to, const struct ccfi_load *load)
{
  uint32_t kind = load->access & CCFI_ACCESS_KIND_MASK;
  if (ccfi_state.mode == CCFI_OFF)
    return;
  if (valid_p (load, 0))
    ccfi_sign_slot (to, load->pointer, kind);
  else
    /* With no tag at all, a corrupt zero might pass.  */
    ccfi_tag_write (ccfi_table_place (ccfi_tag_key (to, kind)),
		    ccfi_tag_fields (to, kind));
}

bool
ccfi_carry_data (uint64_t tag, uintptr_t slot, struct ccfi_pointer value,
		 uintptr_t to)
{
  uint32_t kind = tag & CCFI_ACCESS_KIND_MASK;
  if (unbound_p (tag, slot))
    ccfi_unbind_data (to);
  else if ((kind & CCFI_TYPE_MASK) <= sizeof (uint64_t)
	   && tag_vouches_p (tag, slot, value, kind))
    ccfi_sign_slot (to, value, kind);
  else if (tag & MAY_BE_ZERO && zero_p (value))
    ccfi_tag_write (ccfi_table_place (ccfi_tag_key (to, kind)), 0);
  else
    return false;
  return true;
}

void
ccfi_unbind_data (uintptr_t slot)
{
  ccfi_sign_slot (slot, (struct ccfi_pointer){ 0, 0 }, UNBOUND);
}

static void
allow_zero (uint64_t *place, uintptr_t granule, void *data)
{
  const struct ccfi_transfer *range = data;
  if (ccfi_tag_slot (ccfi_tag_read (place), granule) - range->to < range->size)
    __atomic_fetch_or (place, MAY_BE_ZERO, __ATOMIC_RELAXED);
}

/* The tags stay, since the values may have: a file can be mapped again.  */
void
__ccfi_zeroed (void *start, size_t size)
{
  struct ccfi_transfer range = { .to = (uintptr_t)start, .size = size };
  if (unlikely (ccfi_tables ()->data_planes) && start && size
      && (range.to | size) >> CCFI_ADDRESS_BITS == 0)
    ccfi_data_visit (range.to, size, false, allow_zero, &range);
}

void
__ccfi_meet_thread_local (void *object, size_t size, const char *layout,
			  void *seen)
{
  (void)size;
  if (likely (*(bool *)seen) || ccfi_state.mode == CCFI_OFF)
    return;
  *(bool *)seen = true;
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      {
	uintptr_t slot = (uintptr_t)object + offset;
	struct ccfi_pointer value = ccfi_read_slot (slot, run->access);
	if (zero_p (value))
	  ccfi_sign_slot (slot, value, run->access & CCFI_ACCESS_KIND_MASK);
      }
}

uint64_t
__ccfi_load_data (void *slot, uint64_t value, uint32_t access,
		  const char *name, size_t size)
{
  (void)size;
  struct ccfi_load load = { (uintptr_t)slot, ccfi_split_data (value),
			    access,	     name,
			    CCFI_CALLER (),  0 };
  if (ccfi_counting_p ())
    ccfi_count_load (&load);
  ccfi_check_data (&load, 0);
  return value;
}

void
__ccfi_store_data (void *slot, uint64_t value, uint32_t access, size_t size)
{
  if (size && ccfi_state.mode != CCFI_OFF)
    ccfi_sign_slot ((uintptr_t)slot, ccfi_split_data (value),
		    access & CCFI_ACCESS_KIND_MASK);
}
