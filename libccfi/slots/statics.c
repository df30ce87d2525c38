/* Signing the pointers that the linker and the loader put in static data.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/statics.h"

#include "libccfi/evidence/memo.h"
#include "libccfi/loose/fast.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/records.h"
#include "libccfi/modules/unwind.h"
#include "libccfi/slots/objects.h"
#include "libccfi/slots/unbind.h"
#include "libccfi/tags/facts.h"
#include "libccfi/tags/tags.h"

/* Spares most programs all work on thread-locals.  Clearing it can only
   leave a slot unsigned.  */
static bool thread_locals_exist;

static void
sign_static (const struct ccfi_module *module,
	     const struct ccfi_slots_record *record)
{
  /* A late module's variable may be preempted by one that has been in use
     for long.  What that holds now is no initial value.  */
  uintptr_t variable = ccfi_record_target (&record->head);
  const struct ccfi_run *run = &record->run;
  bool loose = ccfi_domain_of (run->access) == CCFI_DOMAIN_LOOSE;
  if (!variable
      || (!module->permanent && !loose
	  && !ccfi_module_rights (module, variable)))
    return;

  bool writable = ccfi_module_rights (module, variable) != PF_R;
  uint32_t kind = run->access & CCFI_ACCESS_KIND_MASK;
  CCFI_FOR_EACH_SLOT (offset, run)
    {
      uintptr_t slot = variable + offset;
      struct ccfi_pointer pointer = { 0, 0 };
      if (!loose)
	pointer = ccfi_read_slot (slot, kind);
      if (!ccfi_signable_p (pointer))
	{
	  ccfi_sign_loose (slot, 0);
	  continue;
	}
      ccfi_sign_slot (slot, pointer, kind);
      /* Only callbacks keep their initial value valid, and a loose tag from
 another record outranks it.  */
      uintptr_t initial = slot + CCFI_INITIAL_TAGS;
      if (writable && ccfi_domain_of (kind) != CCFI_DOMAIN_VTABLE
	  && ccfi_domain_of (kind) != CCFI_DOMAIN_DATA
	  && ccfi_domain_of (kind) != CCFI_DOMAIN_OPS
	  && ccfi_domain_of (ccfi_table_get (initial)) != CCFI_DOMAIN_LOOSE)
	ccfi_sign_slot (initial, pointer, kind);
    }
}

static struct ccfi_block
thread_initial_fact (struct ccfi_pointer pointer, uint32_t name_hash,
		     size_t offset)
{
  uint32_t place = offset ^ (uint32_t)pointer.adjustment << 16;
  return ccfi_fact (CCFI_CLAIM_THREAD_INITIAL, pointer.value,
		    (uint64_t)name_hash << 32 | place);
}

/* Threads come and go unseen, so only note what their slots start with.  */
static void
learn_thread_local (const struct ccfi_module *module,
		    const struct ccfi_slots_record *record)
{
  const Elf64_Phdr *image = ccfi_module_header (module, PT_TLS);
  intptr_t position = record->head.target;
  /* Some linkers give a program's offsets from the end of the block.  */
  if (position < 0)
    position
	+= (intptr_t)((image->p_memsz + image->p_align - 1) & -image->p_align);
  uintptr_t variable = module->bias + image->p_vaddr + position;

  CCFI_FOR_EACH_SLOT (offset, &record->run)
    ccfi_learn (thread_initial_fact (
	ccfi_read_slot (variable + offset, record->run.access),
	record->run.key, offset));
  __atomic_store_n (&thread_locals_exist, true, __ATOMIC_RELAXED);
}

struct start
{
  const struct ccfi_module *module;
  bool has_secrets;
};

static bool
start_record (const struct ccfi_record *record, void *data)
{
  struct start *start = data;
  const struct ccfi_module *module = start->module;
  const struct ccfi_slots_record *slots
      = (const struct ccfi_slots_record *)record;
  unsigned kind = ccfi_record_kind (record);
  if (kind == CCFI_RECORD_STATIC_SLOTS && !module->wholly_fast)
    sign_static (module, slots);
  else if (kind == CCFI_RECORD_THREAD_SLOTS && !module->wholly_fast)
    learn_thread_local (module, slots);
  else if (kind == CCFI_RECORD_CLASSES && module->permanent)
    ccfi_enter_classes (record);
  else if (kind == CCFI_RECORD_SECRETS)
    start->has_secrets = true;
  return false;
}

/* Assembly and stock objects have no records for the callbacks in their data,
   such as the entries of a linker set.  */
static bool
sign_unrecorded (const struct ccfi_relocation *relocation, void *module)
{
  uintptr_t slot = relocation->place;
  uintptr_t function = relocation->address;
  struct ccfi_module other;
  if (!slot || ccfi_table_get (slot))
    return false;
  /* This spares C++ a look at the unwind tables, for its personality routine.
     The word of a late module may have been changed.  */
  bool known = relocation->of_function
	       && ((const struct ccfi_module *)module)->permanent;
  if (!ccfi_module_rights (module, function)
      && ccfi_module_find (function, &other))
    module = &other;
  if (ccfi_module_rights (module, function) & PF_X
      && (known || ccfi_unwound_at (module, function).start == function
	  || ccfi_linkage_table_p (function)))
    ccfi_sign_slot (
	slot + CCFI_INITIAL_TAGS, (struct ccfi_pointer){ function, 0 },
	ccfi_access (CCFI_DOMAIN_FUNCTION, CCFI_CLASS_PRIVATE, CCFI_ANY_TYPE));
  return false;
}

bool
ccfi_start_statics (const struct ccfi_module *module)
{
  ccfi_note_hardened_change ();
  /* A module that was closed may have left tags at this address.  */
  if (!module->permanent)
    __ccfi_zeroed ((void *)module->start, module->end - module->start);
  struct start start = { module, false };
  ccfi_record_any (module, start_record, &start);
  if (module->role == CCFI_MODULE_HARDENED && !module->wholly_fast)
    ccfi_relocation_any (module, CCFI_READ_WRITABLE, sign_unrecorded,
			 (void *)module);
  return start.has_secrets;
}

bool
ccfi_sign_early (const struct ccfi_module *module)
{
  /* dlmopen gives a module another runtime, which we do not see start it.  */
  if (!module->digest || module->role != CCFI_MODULE_HARDENED
      || !ccfi_late_unclaimed_p (module)
      || !ccfi_starts_with_p (module, ccfi_state.module_start)
      || !ccfi_late_claim (module))
    return false;
  ccfi_start_statics (module);
  return true;
}

bool
ccfi_early_static_p (uintptr_t slot)
{
  struct ccfi_module module;
  return ccfi_module_find (slot, &module) && ccfi_sign_early (&module);
}

/* With FOR_GOOD, a callback stays valid as a static's initial one does.  */
static void
adopt (void *object, const char *layout, uint32_t name_hash, bool for_good)
{
  if (!__atomic_load_n (&thread_locals_exist, __ATOMIC_RELAXED))
    return;
  CCFI_FOR_EACH_RUN (run, layout)
    CCFI_FOR_EACH_SLOT (offset, run)
      {
	uintptr_t slot = (uintptr_t)object + offset;
	uint32_t kind = run->access & CCFI_ACCESS_KIND_MASK;
	struct ccfi_pointer pointer = ccfi_read_slot (slot, kind);
	uint64_t tag = ccfi_table_get (ccfi_tag_key (slot, kind));
	if (!(pointer.value | pointer.adjustment) || !ccfi_signable_p (pointer)
	    || !ccfi_known_p (
		thread_initial_fact (pointer, name_hash, offset)))
	  continue;
	if (for_good && ccfi_domain_of (kind) == CCFI_DOMAIN_FUNCTION)
	  ccfi_sign_slot (slot + CCFI_INITIAL_TAGS, pointer, kind);
	if (ccfi_tag_genuine_p (tag, slot, pointer)
	    && !ccfi_loose_for_now_p (tag))
	  continue;
	if (ccfi_domain_of (kind) == CCFI_DOMAIN_LOOSE)
	  ccfi_sign_loose (slot, 0);
	else
	  ccfi_sign_slot (slot, pointer, kind);
      }
}

void
__ccfi_adopt_thread_local (void *object, size_t size, const char *layout,
			   uint32_t name_hash)
{
  (void)size;
  adopt (object, layout, name_hash, false);
}

void
__ccfi_adopt_once (void *object, size_t size, const char *layout,
		   uint32_t name_hash, void *done)
{
  (void)size;
  if (likely (*(bool *)done))
    return;
  /* There is no second chance for a module that has not started yet.  */
  ccfi_early_static_p ((uintptr_t)layout);
  adopt (object, layout, name_hash, true);
  *(bool *)done = true;
}
