/* The records in which a module describes its secrets.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/secrets/records.h"

#include "libccfi/modules/modules.h"
#include "libccfi/modules/records.h"

struct walk
{
  unsigned detail;
  ccfi_secret_test *test;
  void *data;
};

static bool
test_record (const struct ccfi_record *record, void *data)
{
  const struct walk *walk = data;
  return ccfi_record_kind (record) == CCFI_RECORD_SECRETS
	 && record->word >> CCFI_RECORD_DETAIL_SHIFT == walk->detail
	 && walk->test ((const struct ccfi_code_record *)record, walk->data);
}

bool
ccfi_secret_record_any (const struct ccfi_module *module, unsigned detail,
			ccfi_secret_test *test, void *data)
{
  return ccfi_record_any (module, test_record,
			  &(struct walk){ detail, test, data });
}

struct lookup
{
  uintptr_t address;
  const struct ccfi_code_record *found;
};

static bool
covers_p (const struct ccfi_code_record *record, void *data)
{
  struct lookup *lookup = data;
  if (lookup->address - ccfi_record_target (&record->head) < record->size)
    lookup->found = record;
  return lookup->found;
}

const struct ccfi_code_record *
ccfi_secret_record_at (unsigned detail, uintptr_t address)
{
  struct lookup lookup = { address, NULL };
  struct ccfi_module module;
  if (ccfi_module_find (address, &module))
    ccfi_secret_record_any (&module, detail, covers_p, &lookup);
  return lookup.found;
}
