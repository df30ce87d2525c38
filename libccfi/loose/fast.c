/* What the inline checks of the fast level read.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/fast.h"

#include "libccfi/include/graph.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/memory.h"
#include "libccfi/tags/facts.h"

CCFI_EXPORT _Alignas (CCFI_PAGE_SIZE) uint64_t
    CCFI_CLASS_TABLE[CCFI_CLASS_TABLE_SPAN / sizeof (uint64_t)];

/* That VPTR is valid for the class with that HASH and DEPTH.  */
struct membership
{
  uintptr_t vptr;
  uint32_t hash;
  uint32_t depth;
};

struct walk
{
  void (*visit) (struct membership, void *data);
  void *data;
};

static bool
visit_record (const struct ccfi_record *record, void *data)
{
  const struct walk *walk = data;
  if (ccfi_record_kind (record) != CCFI_RECORD_CLASSES)
    return false;
  const uint32_t *next = ((const struct ccfi_classes_record *)record)->classes;
  for (; next < &record->word + ccfi_record_words (record->word); next++)
    walk->visit (
	(struct membership){
	    ccfi_record_target (record)
		+ (*next >> CCFI_CLASS_WORDS_SHIFT) * sizeof (uintptr_t),
	    *next & CCFI_TYPE_MASK,
	    (*next >> CCFI_CLASS_DEPTH_SHIFT) % CCFI_CLASS_DEPTHS },
	walk->data);
  return false;
}

/* One that loses its entry to another is left to the loose check.  */
static void
enter (struct membership each, void *data)
{
  (void)data;
  CCFI_CLASS_TABLE[(each.vptr / sizeof each.vptr + each.depth)
		   % ARRAY_LENGTH (CCFI_CLASS_TABLE)]
      = each.vptr ^ (uint64_t)each.hash << CCFI_ADDRESS_BITS;
}

/* A MAC tells nothing of its key, and none of these is ever a tag.  */
static uint64_t
secret_bits (uintptr_t part)
{
  return ccfi_sign (ccfi_fact (CCFI_CLAIM_RANDOM_BITS, part, 0), 0);
}

void
ccfi_fast_start (void)
{
  ccfi_state.return_mask[0]
      = secret_bits (1) ^ secret_bits (2) >> CCFI_TAG_FIELD_BITS;
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    ccfi_record_any (&ccfi_state.modules[i], visit_record,
		     &(struct walk){ enter, NULL });
  ccfi_seal (CCFI_CLASS_TABLE, sizeof CCFI_CLASS_TABLE);
}

struct question
{
  uintptr_t vptr;
  uint32_t hash;
  bool listed, member;
};

static void
answer (struct membership each, void *data)
{
  struct question *question = data;
  question->listed |= each.vptr == question->vptr;
  question->member
      |= each.vptr == question->vptr && each.hash == question->hash;
}

bool
ccfi_of_other_classes_p (const struct ccfi_module *module, uintptr_t vptr,
			 const char *symbol)
{
  struct question question = { vptr, ccfi_class_hash (symbol), false, false };
  if (module->permanent && *symbol)
    ccfi_record_any (module, visit_record,
		     &(struct walk){ answer, &question });
  return question.listed && !question.member;
}
