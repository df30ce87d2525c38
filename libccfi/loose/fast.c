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

#define FOR_EACH_CLASS(WORD, RECORD)                              \
  for (const uint32_t *WORD                                       \
       = ((const struct ccfi_classes_record *)(RECORD))->classes; \
       WORD < &(RECORD)->word + ccfi_record_words ((RECORD)->word); WORD++)

static struct membership
membership_of (const struct ccfi_record *record, uint32_t word)
{
  return (struct membership){
    ccfi_record_target (record)
	+ (word >> CCFI_CLASS_WORDS_SHIFT) * sizeof (uintptr_t),
    word & CCFI_TYPE_MASK, (word >> CCFI_CLASS_DEPTH_SHIFT) % CCFI_CLASS_DEPTHS
  };
}

/* One that loses its entry to another is left to the loose check.  */
void
ccfi_enter_classes (const struct ccfi_record *record)
{
  FOR_EACH_CLASS (word, record)
    {
      struct membership each = membership_of (record, *word);
      CCFI_CLASS_TABLE[(each.vptr / sizeof each.vptr + each.depth)
		       % ARRAY_LENGTH (CCFI_CLASS_TABLE)]
	  = each.vptr ^ (uint64_t)each.hash << CCFI_ADDRESS_BITS;
    }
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
  ccfi_seal (CCFI_CLASS_TABLE, sizeof CCFI_CLASS_TABLE);
}

struct question
{
  uintptr_t vptr;
  uint32_t hash;
  bool listed; /* Some record has that vptr.  */
};

static bool
lists_class_p (const struct ccfi_record *record, void *data)
{
  struct question *question = data;
  if (ccfi_record_kind (record) == CCFI_RECORD_CLASSES)
    FOR_EACH_CLASS (word, record)
      {
	struct membership each = membership_of (record, *word);
	question->listed |= each.vptr == question->vptr;
	if (each.vptr == question->vptr && each.hash == question->hash)
	  return true;
      }
  return false;
}

bool
ccfi_of_other_classes_p (const struct ccfi_module *module, uintptr_t vptr,
			 const char *symbol)
{
  struct question question = { vptr, ccfi_class_hash (symbol), false };
  return module->permanent && *symbol
	 && !ccfi_record_any (module, lists_class_p, &question)
	 && question.listed;
}
