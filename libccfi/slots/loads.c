/* Checking the pointer that hardened code has loaded from a slot.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/slots.h"

#include "libccfi/entries/light.h"
#include "libccfi/loose/callable.h"
#include "libccfi/loose/stock.h"
#include "libccfi/loose/vtables.h"
#include "libccfi/modules/functions.h"
#include "libccfi/report/refusals.h"

static bool
passes_loose_check_p (const struct ccfi_load *load)
{
  uintptr_t value = load->pointer.value;
  switch (ccfi_domain_of (load->access))
    {
    case CCFI_DOMAIN_VTABLE:
      return ccfi_vtable_fits_p (value, load->name);
    case CCFI_DOMAIN_METHOD:
      /* An odd value picks a vtable entry, which the call then checks.  */
      return value % 2 || ccfi_callable_p (value);
    default:
      return ccfi_callable_p (value);
    }
}

/* Whether LOAD may take a pointer that was STORED with that type hash.
   Programs keep callbacks under one type for all, and call each by its true
   one.  */
static bool
type_fits_p (uint32_t stored, const struct ccfi_load *load)
{
  uint32_t wanted = load->access & CCFI_TYPE_MASK;
  return stored == wanted || stored == CCFI_ANY_TYPE || wanted == CCFI_ANY_TYPE
	 || (ccfi_domain_of (load->access) == CCFI_DOMAIN_FUNCTION
	     && ccfi_function_has_type_p (load->pointer.value, wanted));
}

/* Whether TAG, kept under the address KEY, vouches for LOAD.  */
static bool
tag_vouches_p (uint64_t tag, uintptr_t key, const struct ccfi_load *load)
{
  if (!ccfi_tag_genuine_p (tag, key, load->pointer))
    return false;
  if (ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE)
    return passes_loose_check_p (load);

  return ccfi_domain_of (tag) == ccfi_domain_of (load->access)
	 && type_fits_p (tag & CCFI_TYPE_MASK, load)
	 && (!(tag & CCFI_TAG_MOVED) || passes_loose_check_p (load));
}

/* Read the slot and its tag again, until no store completes meanwhile.  A
   store that has only begun has left the old tag in the handover.  */
static bool
valid_after_race_p (struct ccfi_load *load)
{
  const struct ccfi_handover *handover = ccfi_handover_of (load->slot);
  struct ccfi_load again = *load;
  uint64_t completed;
  do
    {
      completed = ccfi_tag_read (&handover->completed);
      again.pointer.value = ccfi_read_word (load->slot);
      if ((ccfi_domain_of (load->access) == CCFI_DOMAIN_FUNCTION
	   && ccfi_sentinel_p (again.pointer.value))
	  || tag_vouches_p (ccfi_table_get (load->slot), load->slot, &again)
	  || tag_vouches_p (ccfi_tag_read (&handover->old_tag), load->slot,
			    &again))
	{
	  *load = again;
	  return true;
	}
    }
  while (completed != ccfi_tag_read (&handover->completed));
  return false;
}

bool
ccfi_load_valid_p (struct ccfi_load *load)
{
  if (!ccfi_checking_p ())
    return true;

  enum ccfi_slot_class slot_class = ccfi_class_of (load->access);
  if (slot_class == CCFI_CLASS_READ_ONLY)
    return ccfi_read_only_p (load->slot) && passes_loose_check_p (load);

  uint64_t tag = ccfi_table_get (load->slot);
  uintptr_t initial = load->slot + CCFI_INITIAL_TAGS;
  if (tag_vouches_p (tag, load->slot, load)
      || tag_vouches_p (ccfi_table_get (initial), initial, load))
    return true;

  /* A read-only slot with a genuine tag is being read as the wrong type.  */
  if ((ccfi_stock_could_write_p (load->pointer.value, slot_class,
				 (uintptr_t)load->name)
       || (ccfi_read_only_p (load->slot)
	   && !ccfi_tag_genuine_p (tag, load->slot, load->pointer)))
      && passes_loose_check_p (load))
    return true;

  return valid_after_race_p (load);
}

uintptr_t
ccfi_load_checked (struct ccfi_load *load)
{
  enum ccfi_domain domain = ccfi_domain_of (load->access);
  uintptr_t value = load->pointer.value;
  if (domain != CCFI_DOMAIN_VTABLE && !value)
    return 0;
  if (ccfi_load_valid_p (load))
    return load->pointer.value;
  if (domain == CCFI_DOMAIN_FUNCTION && ccfi_harmless_p (value))
    return value;

  struct ccfi_violation violation
      = { domain, value, load->slot, load->name, load->caller };
  if (domain != CCFI_DOMAIN_VTABLE
      && (domain != CCFI_DOMAIN_METHOD || value % 2 == 0
	  || ccfi_state.mode != CCFI_AUDIT))
    return (uintptr_t)ccfi_refuse (&violation);
  /* A stub could not go on to a virtual method.  */
  ccfi_report (&violation);
  return value;
}

uintptr_t
ccfi_load_method_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
			 intptr_t adjustment, uint32_t access,
			 const char *name)
{
  return ccfi_load_checked (&(struct ccfi_load){
      slot, { value, adjustment }, access, name, caller });
}

uintptr_t
ccfi_load_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
		  uint32_t access, const char *name)
{
  if (ccfi_domain_of (access) == CCFI_DOMAIN_FUNCTION
      && ccfi_sentinel_p (value))
    return value;
  return ccfi_load_method_slowly (caller, slot, value, 0, access, name);
}

void
__ccfi_require_vptr (ccfi_slot slot, uint32_t access, const char *name)
{
  /* __dynamic_cast forgives a null "this", and programs rely on that.  */
  if (slot)
    ccfi_load_slowly (CCFI_CALLER (), (uintptr_t)slot,
		      ccfi_read_word ((uintptr_t)slot), access, name);
}
