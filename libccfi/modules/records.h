/* Reading the records in which hardened objects describe themselves.  They
   are in the module, which must stay loaded meanwhile.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_RECORDS_H
#define CCFI_RECORDS_H

#include "libccfi/modules/module.h"

/* Find MODULE's records: around BLOCK if that is one of them, else by way of
   its constructor.  */
void ccfi_records_locate (struct ccfi_module *module, uintptr_t block);

typedef bool ccfi_record_test (const struct ccfi_record *record, void *data);

/* Whether TEST holds for one of MODULE's records.  */
bool ccfi_record_any (const struct ccfi_module *module, ccfi_record_test *test,
		      void *data);

typedef bool ccfi_edges_test (const struct ccfi_node_record *edges,
			      void *data);

/* Likewise for those of edges, which a digest has too.  */
bool ccfi_edges_any (const struct ccfi_module *module, ccfi_edges_test *test,
		     void *data);

/* Whether one of our constructors in MODULE jumps to ROUTINE.  */
bool ccfi_starts_with_p (const struct ccfi_module *module, uintptr_t routine);

/* Return the length of the record that starts with WORD.  */
static inline size_t
ccfi_record_words (uint32_t word)
{
  return (uint8_t)word >> CCFI_RECORD_WORDS_SHIFT;
}

static inline unsigned
ccfi_record_kind (const struct ccfi_record *record)
{
  return record->word & CCFI_RECORD_KIND_MASK;
}

static inline uintptr_t
ccfi_record_target (const struct ccfi_record *record)
{
  uintptr_t target = (uintptr_t)&record->target + record->target;
  return record->word & CCFI_RECORD_VIA_GOT ? ccfi_read_word (target) : target;
}

#endif
