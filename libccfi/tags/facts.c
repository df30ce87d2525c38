/* The set of signed facts: hash tables of rising size, where a fact goes in
   the first whose bucket has room.  Nothing is ever removed or moved, so no
   lock is needed.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/facts.h"

#include "libccfi/support/memory.h"
#include "libccfi/support/output.h"
#include "libccfi/tags/table.h"

enum
{
  BUCKET_WORDS = 4,
  FIRST_BUCKET_BITS = 9,
  GROWTH_BITS = 3
};

static int
bucket_bits (int level)
{
  return FIRST_BUCKET_BITS + level * GROWTH_BITS;
}

static uint64_t *
bucket_of (uint64_t *table, int level, uint64_t hash)
{
  return table + (hash >> (64 - bucket_bits (level))) * BUCKET_WORDS;
}

/* A word's low bits spare us the MAC of most other facts.  Never 0.  */
static uint32_t
fingerprint (uint64_t hash)
{
  return (hash >> 16) % (1 << CCFI_TAG_FIELD_BITS) | 1;
}

bool
ccfi_known_p (struct ccfi_block fact)
{
  uint64_t hash = ccfi_mix (fact.low, fact.high);
  for (int level = 0; level < CCFI_FACT_LEVELS; level++)
    {
      uint64_t *table
	  = __atomic_load_n (&ccfi_tables ()->facts[level], __ATOMIC_ACQUIRE);
      if (!table)
	return false;
      const uint64_t *bucket = bucket_of (table, level, hash);
      for (int i = 0; i < BUCKET_WORDS; i++)
	{
	  uint64_t word = ccfi_tag_read (&bucket[i]);
	  if (word % (1 << CCFI_TAG_FIELD_BITS) == fingerprint (hash)
	      && ccfi_signed_p (fact, word))
	    return true;
	  if (!word)
	    return false;
	}
    }
  return false;
}

bool
ccfi_learn (struct ccfi_block fact)
{
  uint64_t hash = ccfi_mix (fact.low, fact.high);
  uint64_t word = ccfi_sign (fact, fingerprint (hash));
  for (int level = 0; level < CCFI_FACT_LEVELS; level++)
    {
      size_t size = BUCKET_WORDS * sizeof word << bucket_bits (level);
      uint64_t *bucket = bucket_of (
	  ccfi_populate (&ccfi_tables ()->facts[level], size), level, hash);
      for (int i = 0; i < BUCKET_WORDS; i++)
	{
	  uint64_t found = 0;
	  if (__atomic_compare_exchange_n (&bucket[i], &found, word, false,
					   __ATOMIC_RELEASE, __ATOMIC_RELAXED)
	      || found == word)
	    return found != word;
	}
    }
  ccfi_fatal ("the runtime's table of verdicts is corrupt");
}

static uint64_t *
recent_place (struct ccfi_block fact)
{
  enum
  {
    RECENT_BITS = 9
  };
  static uint64_t recent[1 << RECENT_BITS];
  return &recent[ccfi_mix (fact.low, fact.high) >> (64 - RECENT_BITS)];
}

bool
ccfi_recent_p (struct ccfi_block fact)
{
  uint64_t word = ccfi_tag_read (recent_place (fact));
  return word && ccfi_signed_p (fact, word);
}

void
ccfi_note_recent (struct ccfi_block fact)
{
  ccfi_tag_write (recent_place (fact), ccfi_sign (fact, 0));
}
