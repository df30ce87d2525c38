/* Reading the notes in which hardened objects describe themselves.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_RECORDS_H
#define CCFI_RECORDS_H

#include "libccfi/modules/modules.h"

/* Whether MODULE has an object that signs the pointers it stores.  */
bool ccfi_signs_pointers_p (const struct ccfi_module *module);

/* Return the first function that marks the end of MODULE's own code, or 0.  */
uintptr_t ccfi_boundary_of (const struct ccfi_module *module);

typedef bool ccfi_record_test (const struct ccfi_record *record, void *data);

/* Whether TEST holds for one of MODULE's records.  */
bool ccfi_record_any (const struct ccfi_module *module, ccfi_record_test *test,
		      void *data);

static inline enum ccfi_record_kind
ccfi_record_kind (const struct ccfi_record *record)
{
  return record->kind & CCFI_RECORD_KIND_MASK;
}

static inline uintptr_t
ccfi_record_target (const struct ccfi_record *record)
{
  uintptr_t target = (uintptr_t)&record->target + record->target;
  return record->kind & CCFI_RECORD_VIA_GOT ? ccfi_read_word (target) : target;
}

#endif
