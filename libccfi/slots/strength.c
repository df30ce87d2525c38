/* Counting a load's check by what it would do without the slot's tags.

   The real check's verdict on a pointer with no tag outlasts dlclose.  So for
   a slot that has a tag, only the evidence is asked. SPDX-License-Identifier:
   MIT  */

#include "libccfi/slots/strength.h"

#include "libccfi/evidence/memo.h"
#include "libccfi/modules/modules.h"
#include "libccfi/slots/data.h"

/* We call strcmp and its kin, which may be the program's own, and count.  One
   level is allowed for that and for signal handlers.  */
static CCFI_THREAD_LOCAL unsigned nesting;
static CCFI_THREAD_LOCAL uintptr_t outermost_frame;

static const char *
writer_for (const struct ccfi_load *load)
{
  struct ccfi_unsigned_pointer pointer = ccfi_unsigned_load (load);
  return ccfi_likely_writer (&pointer);
}

static enum ccfi_reason
stock_excuse (const struct ccfi_load *load)
{
  /* An entry is the hash of a question, with the answer in its last byte.  */
  uint64_t hash = ccfi_mix (ccfi_mix (load->pointer.value, load->caller),
			    ccfi_evidence_generation () + load->node);
  uint64_t *entry = &ccfi_state.sites->excuses[hash >> (64 - CCFI_SITE_BITS)];
  uint64_t known = __atomic_load_n (entry, __ATOMIC_RELAXED);
  if (known >> 8 == hash >> 8)
    return (uint8_t)known % CCFI_REASONS;
  struct ccfi_unsigned_pointer pointer = ccfi_unsigned_load (load);
  enum ccfi_reason reason = ccfi_stock_excuse (&pointer);
  __atomic_store_n (entry, hash >> 8 << 8 | reason, __ATOMIC_RELAXED);
  return reason;
}

/* Return the first of the slot's tags that is genuine, or 0.  */
static uint64_t
genuine_tag (const struct ccfi_load *load)
{
  const uintptr_t keys[] = { load->slot, load->slot + CCFI_INITIAL_TAGS };
  for (size_t i = 0; i < ARRAY_LENGTH (keys); i++)
    {
      uint64_t tag = ccfi_table_get (keys[i]);
      if (ccfi_tag_genuine_p (tag, keys[i], load->pointer))
	return tag;
    }
  return 0;
}

static enum ccfi_reason
reason_for (const struct ccfi_load *load)
{
  enum ccfi_slot_class slot_class = ccfi_class_of (load->access);
  if (ccfi_domain_of (load->access) == CCFI_DOMAIN_DATA)
    return ccfi_data_excuse (load);
  if (slot_class == CCFI_CLASS_LOOSE || slot_class == CCFI_CLASS_READ_ONLY)
    return CCFI_LOOSE_SLOT;
  uint64_t tag = genuine_tag (load);
  if (ccfi_domain_of (tag) == CCFI_DOMAIN_LOOSE)
    return CCFI_LOOSENED_SLOT;
  enum ccfi_reason reason = stock_excuse (load);
  if (reason == CCFI_NO_REASON && !tag)
    return ccfi_load_excuse (load);

  /* What was signed is taken to pass the loose check.  */
  return reason == CCFI_NO_REASON && ccfi_read_only_p (load->slot)
	     ? CCFI_READ_ONLY_SLOT
	     : reason;
}

void
ccfi_count_load (const struct ccfi_load *load)
{
  if (!ccfi_checking_p ())
    return;
  if (ccfi_null_load_p (load))
    {
      ccfi_count (&ccfi_state.counters->null_loads, 1);
      return;
    }

  /* A handler may have left us by longjmp.  */
  uintptr_t frame = (uintptr_t)__builtin_frame_address (0);
  unsigned depth = frame < outermost_frame ? nesting : 0;
  if (depth > 1)
    return;
  if (depth == 0)
    outermost_frame = frame;
  nesting = depth + 1;

  uint64_t macs = ccfi_own_macs;
  enum ccfi_reason reason = reason_for (load);
  struct ccfi_site_names *names
      = ccfi_count_check (reason, load->caller, load->name);
  if (names && reason == CCFI_STOCK_WRITER)
    ccfi_set_site_text (names->writer, writer_for (load));
  ccfi_uncount_macs (macs);
  nesting = depth;
}
