/* The code that a module's records describe.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/functions.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/records.h"
#include "libccfi/tags/facts.h"

struct search
{
  ccfi_piece_test *test;
  void *data;
};

static bool
test_record (const struct ccfi_record *record, void *data)
{
  const struct search *search = data;
  if (ccfi_record_kind (record) >= CCFI_RECORD_ADDRESS_TAKEN)
    return false;
  const struct ccfi_code_record *code = (const void *)record;
  struct ccfi_piece piece
      = { ccfi_record_target (record), code->size, record->word,
	  (const char *)ccfi_relative_target ((uintptr_t)&code->name) };
  return search->test (&piece, search->data);
}

bool
ccfi_piece_any (const struct ccfi_module *module, ccfi_piece_test *test,
		void *data)
{
  if (!module->digest)
    return ccfi_record_any (module, test_record,
			    &(struct search){ test, data });
  const struct ccfi_piece *pieces = CCFI_DIGEST_PART (module->digest, pieces);
  for (size_t i = 0; i < module->digest->pieces.count; i++)
    if (test (&pieces[i], data))
      return true;
  return false;
}

struct lookup
{
  uintptr_t address;
  struct ccfi_piece found;
};

/* A function may be empty, and share its address with the next.  */
static bool
holds_p (const struct ccfi_piece *piece, void *data)
{
  struct lookup *lookup = data;
  size_t offset = lookup->address - piece->start;
  if (offset == 0 || offset < piece->size)
    lookup->found = *piece;
  return offset < piece->size;
}

struct ccfi_piece
ccfi_piece_at (const struct ccfi_module *module, uintptr_t address)
{
  struct lookup lookup = { .address = address };
  ccfi_piece_any (module, holds_p, &lookup);
  return lookup.found;
}

const char *
ccfi_function_name (const struct ccfi_module *module, uintptr_t address)
{
  struct ccfi_piece piece = ccfi_piece_at (module, address);
  return ccfi_hardened_piece_p (&piece) ? piece.name : NULL;
}

bool
ccfi_function_has_type_p (uintptr_t address, uint32_t type)
{
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_FUNCTION_TYPE, address, type);
  if (ccfi_known_p (fact))
    return true;
  struct ccfi_module module;
  if (!ccfi_module_find (address, &module))
    return false;
  struct ccfi_piece piece = ccfi_piece_at (&module, address);
  if (!ccfi_hardened_piece_p (&piece) || piece.start != address
      || ccfi_piece_type (&piece) != type)
    return false;
  ccfi_learn (fact);
  return true;
}
