/* Checking the pointer that hardened code has loaded from a slot.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/slots.h"

#include "libccfi/include/graph.h"
#include "libccfi/loose/callable.h"
#include "libccfi/loose/vtables.h"
#include "libccfi/modules/functions.h"
#include "libccfi/report/refusals.h"
#include "libccfi/slots/constants.h"
#include "libccfi/slots/diagnosis.h"
#include "libccfi/slots/statics.h"
#include "libccfi/slots/strength.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/tags/facts.h"

bool
ccfi_passes_loose_check_p (const struct ccfi_load *load)
{
  uintptr_t value = load->pointer.value;
  switch (ccfi_domain_of (load->access))
    {
    case CCFI_DOMAIN_VTABLE:
      return ccfi_vtable_fits_p (value, load->name, load->access);
    case CCFI_DOMAIN_OPS:
      /* The functions in the table have checks of their own.  */
      return true;
    case CCFI_DOMAIN_METHOD:
      /* An odd value picks a vtable entry, which the call then checks.  */
      return value % 2 || ccfi_callable_p (value, CCFI_ANY_TYPE);
    default:
      return ccfi_callable_p (value, load->access & CCFI_TYPE_MASK);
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
    return ccfi_passes_loose_check_p (load);

  return ccfi_domain_of (tag) == ccfi_domain_of (load->access)
	 && type_fits_p (tag & CCFI_TYPE_MASK, load)
	 && (!(tag & CCFI_TAG_MOVED) || ccfi_passes_loose_check_p (load));
}

/* A slot and its tags, read one after the other.  */
struct sighting
{
  uintptr_t value;
  uint64_t tag;
  uint64_t predecessor;
};

static bool
sighting_valid_p (const struct sighting *seen, const struct ccfi_load *load)
{
  struct ccfi_load again = *load;
  again.pointer.value = seen->value;
  uintptr_t initial = load->slot + CCFI_INITIAL_TAGS;
  return (ccfi_domain_of (load->access) != CCFI_DOMAIN_METHOD
	  && ccfi_null_load_p (&again))
	 || tag_vouches_p (seen->tag, load->slot, &again)
	 || tag_vouches_p (seen->predecessor, load->slot, &again)
	 || tag_vouches_p (ccfi_table_get (initial), initial, &again);
}

/* A slot that is being replaced is valid at each moment, but three reads are
   no moment.  So give up only on what has been seen many times in a row.  */
static bool
valid_after_race_p (struct ccfi_load *load)
{
  const int conclusive = 64;
  uint64_t *place = ccfi_table_find (load->slot);
  struct sighting last = { load->pointer.value, 0, 0 };
  for (int repeats = 0; place && repeats < conclusive; repeats++)
    {
      struct sighting seen;
      seen.value = ccfi_defined (ccfi_read_word (load->slot));
      seen.tag = ccfi_tag_read (place);
      seen.predecessor
	  = ccfi_tag_read (ccfi_predecessor_of (place, load->access));
      if (seen.value == last.value && seen.tag == last.tag
	  && seen.predecessor == last.predecessor)
	continue;
      if (sighting_valid_p (&seen, load))
	{
	  load->pointer.value = seen.value;
	  return true;
	}
      /* A shared word may never come to rest.  */
      if (seen.value != last.value || seen.tag != last.tag)
	repeats = 0;
      last = seen;
    }
  return false;
}

static uint32_t
node_of (const struct ccfi_load *load)
{
  if (ccfi_domain_of (load->access) == CCFI_DOMAIN_VTABLE)
    return ccfi_class_node (load->name);
  if (load->node)
    return load->node;
  return load->access & CCFI_ACCESS_BARE
	     ? ccfi_node (CCFI_NODE_BARE, load->access & CCFI_TYPE_MASK)
	     : ccfi_node (CCFI_NODE_SLOT, ccfi_name_hash (load->name));
}

struct ccfi_unsigned_pointer
ccfi_unsigned_load (const struct ccfi_load *load)
{
  return (struct ccfi_unsigned_pointer){ load->pointer.value, load->slot,
					 load->access, node_of (load) };
}

static bool
has_evidence_p (uintptr_t load)
{
  struct ccfi_unsigned_pointer pointer
      = ccfi_unsigned_load ((const struct ccfi_load *)load);
  return ccfi_has_stock_excuse_p (&pointer);
}

/* The verdict outlasts dlclose, since the slot's contents do.  Other memory
   than a module's may change, so for that only the evidence is kept.  */
static bool
written_by_stock_code_p (const struct ccfi_load *load)
{
  bool ops = ccfi_domain_of (load->access) == CCFI_DOMAIN_OPS;
  uintptr_t value = load->pointer.value;
  bool user_address = value >> CCFI_ADDRESS_BITS == 0;
  uint64_t slots = ccfi_mix ((uintptr_t)load->name,
			     (uint64_t)load->node << 32 | load->access);
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_EXCUSED, value, slots);
  if (user_address && ccfi_known_p (fact))
    return true;

  struct ccfi_block generated
      = ccfi_fact (CCFI_CLAIM_GENERATED_EXCUSED, value, slots);
  struct ccfi_module module;
  if (user_address && ccfi_recent_p (generated)
      && !ccfi_module_find (value, &module))
    return ccfi_passes_loose_check_p (load);

  if (!ccfi_test_with_room (has_evidence_p, (uintptr_t)load)
      || !ccfi_passes_loose_check_p (load))
    return false;
  if (user_address && !ccfi_module_find (value, &module))
    ccfi_note_recent (generated);
  else if (ops
	   || (ccfi_constant_p (value)
	       && (ccfi_domain_of (load->access) == CCFI_DOMAIN_VTABLE
		   || !ccfi_harmless_p (value))))
    ccfi_learn (fact);
  return true;
}

enum ccfi_reason
ccfi_load_excuse (const struct ccfi_load *load)
{
  if (ccfi_class_of (load->access) == CCFI_CLASS_LOOSE)
    return ccfi_passes_loose_check_p (load) ? CCFI_LOOSE_SLOT : CCFI_NO_REASON;
  if (written_by_stock_code_p (load))
    return CCFI_STOCK_WRITER;
  if (ccfi_early_static_p (load->slot))
    return ccfi_passes_loose_check_p (load) ? CCFI_STARTING_MODULE
					    : CCFI_NO_REASON;
  if (!ccfi_read_only_p (load->slot))
    return CCFI_NO_REASON;

  uint64_t tag = ccfi_tag_of_constant (load->slot);
  bool fits = tag ? tag_vouches_p (tag, load->slot, load)
		  : ccfi_passes_loose_check_p (load);
  return fits ? CCFI_READ_ONLY_SLOT : CCFI_NO_REASON;
}

/* Each string stream that is made or ends comes here several times.  */
static bool
valid_vtt_entry_p (const struct ccfi_load *load)
{
  uintptr_t value = load->pointer.value;
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_VTT_ENTRY, value, load->slot);
  if (value >> CCFI_ADDRESS_BITS == 0 && ccfi_known_p (fact))
    return true;
  if (!ccfi_constant_p (load->slot) || !ccfi_passes_loose_check_p (load))
    return false;
  if (ccfi_permanent_module (load->slot))
    ccfi_learn (fact);
  return true;
}

bool
ccfi_load_valid_p (struct ccfi_load *load)
{
  if (!ccfi_checking_p ())
    return true;

  if (ccfi_class_of (load->access) == CCFI_CLASS_READ_ONLY)
    return valid_vtt_entry_p (load);

  uintptr_t initial = load->slot + CCFI_INITIAL_TAGS;
  return tag_vouches_p (ccfi_table_get (load->slot), load->slot, load)
	 || tag_vouches_p (ccfi_table_get (initial), initial, load)
	 || ccfi_load_excuse (load) != CCFI_NO_REASON
	 || valid_after_race_p (load);
}

bool
ccfi_null_load_p (const struct ccfi_load *load)
{
  enum ccfi_domain domain = ccfi_domain_of (load->access);
  return domain == CCFI_DOMAIN_FUNCTION || domain == CCFI_DOMAIN_OPS
	     ? ccfi_sentinel_p (load->pointer.value)
	     : domain == CCFI_DOMAIN_METHOD && !load->pointer.value;
}

static struct ccfi_violation
violation_by (const struct ccfi_load *load)
{
  return (struct ccfi_violation){ .domain = ccfi_domain_of (load->access),
				  .value = load->pointer.value,
				  .slot = load->slot,
				  .name = load->name,
				  .caller = load->caller,
				  .access = load->access,
				  .node = load->node };
}

/* Whether a stub can take the place of LOAD's pointer.  None can stand for a
   table, nor go on to a virtual method.  */
static bool
refusable_p (const struct ccfi_load *load)
{
  bool auditing = ccfi_state.mode == CCFI_AUDIT;
  switch (ccfi_domain_of (load->access))
    {
    case CCFI_DOMAIN_VTABLE:
      return false;
    case CCFI_DOMAIN_OPS:
      return load->access & CCFI_ACCESS_LEAVING && !auditing;
    case CCFI_DOMAIN_METHOD:
      return load->pointer.value % 2 == 0 || !auditing;
    default:
      return true;
    }
}

uintptr_t
ccfi_load_checked (struct ccfi_load *load)
{
  uintptr_t value = load->pointer.value;
  if (ccfi_null_load_p (load))
    return value;
  if (ccfi_load_valid_p (load))
    return load->pointer.value;
  uintptr_t noted = ccfi_noted_refusal (ccfi_table_get (load->slot), value);
  struct ccfi_violation violation = violation_by (load);
  if (refusable_p (load))
    return noted ? noted : (uintptr_t)ccfi_refuse (&violation);
  ccfi_report_use (violation);
  return value;
}

uintptr_t
ccfi_load_method_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
			 intptr_t adjustment, uint32_t access,
			 const char *name)
{
  return ccfi_load_checked (&(struct ccfi_load){
      slot, ccfi_pointer_of (value, adjustment), access, name, caller, 0 });
}

uintptr_t
ccfi_load_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
		  uint32_t access, const char *name)
{
  return ccfi_load_method_slowly (caller, slot, value, 0, access, name);
}

void
__ccfi_require_vptr (ccfi_slot slot, uint32_t access, const char *name)
{
  /* __dynamic_cast forgives a null "this", and programs rely on that.  A
     method may likewise do without the vtable of a static that is not yet
     made.  */
  if (!slot || !*slot)
    return;
  struct ccfi_load load
      = { (uintptr_t)slot, ccfi_read_slot ((uintptr_t)slot, access),
	  access,	   name,
	  CCFI_CALLER (),  0 };
  if (ccfi_counting_p ())
    ccfi_count_load (&load);
  ccfi_load_checked (&load);
}

void
__ccfi_require_handler (ccfi_slot slot, uint32_t access, const char *name)
{
  if (!slot)
    return;
  struct ccfi_load load
      = { (uintptr_t)slot, ccfi_read_slot ((uintptr_t)slot, access),
	  access,	   name,
	  CCFI_CALLER (),  0 };
  if (ccfi_counting_p ())
    ccfi_count_load (&load);
  uintptr_t handler = load.pointer.value;
  if (!ccfi_null_load_p (&load) && !ccfi_load_valid_p (&load)
      && !ccfi_known_p (ccfi_fact (CCFI_CLAIM_OLD_HANDLER, handler, 0))
      && !ccfi_signal_entry_p (handler))
    ccfi_report_use (violation_by (&load));
}

uintptr_t
ccfi_reveal_slowly (uintptr_t caller, uintptr_t value)
{
  (void)caller;
  uintptr_t known = ccfi_defined (value);
  return ccfi_refusal_p (known) ? ccfi_reveal (known) : value;
}

uintptr_t
ccfi_unseal_slowly (uintptr_t caller, size_t site, uintptr_t value)
{
  (void)site;
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_FUNCTION,
					 .value = value,
					 .name = "a spill",
					 .caller = caller });
  return value;
}
