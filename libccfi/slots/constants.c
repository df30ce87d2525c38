/* The types of slots in read-only memory.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/constants.h"

#include "libccfi/modules/modules.h"
#include "libccfi/modules/records.h"
#include "libccfi/tags/facts.h"
#include "libccfi/tags/tags.h"

struct search
{
  uintptr_t slot;
  uint32_t kind;
};

static bool
describes_slot_p (const struct ccfi_record *record, void *data)
{
  struct search *search = data;
  if (ccfi_record_kind (record) != CCFI_RECORD_STATIC_SLOTS)
    return false;
  const struct ccfi_run *run
      = &((const struct ccfi_slots_record *)record)->run;
  size_t offset = search->slot - ccfi_record_target (record) - run->offset;
  search->kind = run->access & CCFI_ACCESS_KIND_MASK;
  return offset % run->stride == 0 && offset / run->stride < run->count
	 && ccfi_domain_of (run->access) != CCFI_DOMAIN_LOOSE;
}

uint64_t
ccfi_tag_of_constant (uintptr_t slot)
{
  struct ccfi_block untyped = ccfi_fact (CCFI_CLAIM_UNTYPED_CONSTANT, slot, 0);
  if (ccfi_known_p (untyped))
    return 0;

  struct ccfi_module module;
  struct search search = { slot, 0 };
  if (ccfi_module_find (slot, &module)
      && ccfi_record_any (&module, describes_slot_p, &search))
    return ccfi_make_tag (slot, ccfi_read_slot (slot, search.kind),
			  search.kind);
  ccfi_learn (untyped);
  return 0;
}
