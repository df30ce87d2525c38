/* Objects of a known type: assigning them, and passing them by value.  The
   compiler cannot name the place where an argument lands, so the sender
   checks each pointer and the receiver signs it anew.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/objects.h"

#include "libccfi/loose/callable.h"
#include "libccfi/modules/modules.h"
#include "libccfi/report/refusals.h"
#include "libccfi/slots/copies.h"
#include "libccfi/slots/data.h"
#include "libccfi/slots/strength.h"

/* LOAD's pointer is about to be copied to TO.  */
static void
move_slot (uintptr_t to, struct ccfi_load *load)
{
  uint32_t kind = load->access & CCFI_ACCESS_KIND_MASK;
  uint64_t tag = ccfi_table_get (load->slot);
  struct ccfi_pointer pointer = load->pointer;
  bool method = ccfi_domain_of (kind) == CCFI_DOMAIN_METHOD;
  bool null = method ? !pointer.value : ccfi_sentinel_p (pointer.value);

  if (ccfi_tag_matches_p (tag, load->slot, pointer, kind))
    {
      ccfi_sign_copy (to, pointer, kind);
      return;
    }
  /* The tag of another type, or a loose tag, travels as it is.  */
  struct ccfi_transfer transfer
      = { to, load->slot, load->slot, ccfi_slot_size (kind) };
  if (tag && ccfi_carry_tag (&transfer, tag, load->slot & -CCFI_GRANULE))
    return;
  if (!null && ccfi_signable_p (pointer) && ccfi_state.mode != CCFI_OFF
      && ccfi_load_valid_p (load))
    ccfi_sign_copy (to, load->pointer, kind);
  else if (ccfi_table_get (to))
    ccfi_replace_pointer (to, pointer.value, ccfi_table_find (to), 0);
}

void
__ccfi_move (ccfi_slot to, ccfi_slot from, ccfi_code value, uint32_t access,
	     const char *name)
{
  move_slot ((uintptr_t)to,
	     &(struct ccfi_load){ (uintptr_t)from,
				  ccfi_pointer_of ((uintptr_t)value, 0),
				  access, name, CCFI_CALLER (), 0 });
}

/* NAME is that of the layout which RUN is in.  */
static struct ccfi_load
load_from (uintptr_t slot, const struct ccfi_run *run, const char *name,
	   uintptr_t caller)
{
  uint32_t access = run->access;
  /* A vtable pointer's name is a class to check against, and we have none:
     the last byte of the final run is an empty string in the same module.  */
  if (ccfi_domain_of (access) == CCFI_DOMAIN_VTABLE)
    name--;
  return (struct ccfi_load){ slot,   ccfi_read_slot (slot, access),
			     access, name,
			     caller, run->key };
}

void
__ccfi_move_object (void *to, void *from, size_t size, const char *layout)
{
  (void)size;
  const char *name = ccfi_layout_name (layout);
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      {
	struct ccfi_load load
	    = load_from ((uintptr_t)from + offset, run, name, CCFI_CALLER ());
	if (ccfi_domain_of (run->access) == CCFI_DOMAIN_DATA)
	  ccfi_move_data ((uintptr_t)to + offset, &load);
	else
	  move_slot ((uintptr_t)to + offset, &load);
      }
}

void
__ccfi_export_object (void *to, void *from, size_t size, const char *layout)
{
  (void)size;
  const char *name = ccfi_layout_name (layout);
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      {
	struct ccfi_load load
	    = load_from ((uintptr_t)from + offset, run, name, CCFI_CALLER ());
	if (ccfi_domain_of (run->access) == CCFI_DOMAIN_OPS)
	  load.access |= CCFI_ACCESS_LEAVING;
	if (ccfi_counting_p ())
	  ccfi_count_load (&load);
	if (ccfi_domain_of (run->access) == CCFI_DOMAIN_DATA)
	  ccfi_check_data (&load, CCFI_RANGE_UNSET);
	else
	  ccfi_write_word ((uintptr_t)to + offset, ccfi_load_checked (&load));
      }
}

/* Whether VALUE is an address in some module's code or constants.  */
static bool
code_or_vtable_p (uintptr_t value)
{
  return !ccfi_sentinel_p (value) && value >> CCFI_ADDRESS_BITS == 0
	 && ccfi_read_only_p (value);
}

/* Whether VALUE could name a virtual method: its offset in a vtable, plus 1.
 */
static bool
virtual_method_p (uintptr_t value)
{
  const uintptr_t largest_vtable = 1 << 16;
  return value % sizeof value == 1 && value < largest_vtable;
}

void
__ccfi_import_object (void *object, size_t size, const char *layout)
{
  (void)size;
  if (ccfi_state.mode == CCFI_OFF)
    return;
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      {
	uintptr_t slot = (uintptr_t)object + offset;
	struct ccfi_pointer pointer = ccfi_read_slot (slot, run->access);
	if (ccfi_domain_of (run->access) == CCFI_DOMAIN_DATA)
	  ccfi_sign_slot (slot, pointer, run->access & CCFI_ACCESS_KIND_MASK);
	else if (ccfi_domain_of (run->access) != CCFI_DOMAIN_LOOSE)
	  {
	    ccfi_store (CCFI_CALLER (), slot, pointer, run->access);
	    ccfi_write_word (slot, ccfi_reveal (pointer.value));
	  }
	else if (ccfi_checking_p ()
		 && (virtual_method_p (pointer.value)
		     || code_or_vtable_p (pointer.value)))
	  ccfi_sign_loose (slot, 0);
      }
}

void
__ccfi_loosen (void *object, size_t size, const char *layout)
{
  (void)size;
  if (ccfi_state.mode == CCFI_OFF || !object)
    return;
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      ccfi_sign_loose ((uintptr_t)object + offset,
		       run->access & CCFI_LOOSE_STICKY);
}
