/* The code that a module's records describe.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/functions.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/index.h"
#include "libccfi/modules/records.h"
#include "libccfi/tags/facts.h"

struct search
{
  ccfi_piece_test *test;
  void *data;
};

static bool
piece_p (const struct ccfi_record *record)
{
  unsigned kind = ccfi_record_kind (record);
  return kind != CCFI_RECORD_SECRETS && kind < CCFI_RECORD_ADDRESS_TAKEN;
}

static bool
test_record (const struct ccfi_record *record, void *data)
{
  const struct search *search = data;
  if (!piece_p (record))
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

static bool
index_record (const struct ccfi_record *record, void *indexer)
{
  if (piece_p (record))
    ccfi_index_item (indexer, ccfi_record_target (record), (uintptr_t)record);
  return false;
}

static bool
index_piece (const struct ccfi_piece *piece, void *indexer)
{
  ccfi_index_item (indexer, piece->start, (uintptr_t)piece);
  return false;
}

/* An item is a record or, in a digest, a piece.  */
static void
enumerate_pieces (const struct ccfi_module *module,
		  struct ccfi_indexer *indexer)
{
  if (module->digest)
    ccfi_piece_any (module, index_piece, indexer);
  else
    ccfi_record_any (module, index_record, indexer);
}

static bool
note_if_starting (const struct ccfi_piece *piece, void *data)
{
  struct lookup *lookup = data;
  if (piece->start == lookup->address && piece->size)
    lookup->found = *piece;
  return false;
}

static bool
note_indexed_piece (uintptr_t piece, void *lookup)
{
  return note_if_starting ((const struct ccfi_piece *)piece, lookup);
}

static bool
note_indexed_record (uintptr_t record, void *lookup)
{
  return test_record ((const struct ccfi_record *)record,
		      &(struct search){ note_if_starting, lookup });
}

struct ccfi_piece
ccfi_piece_at (const struct ccfi_module *module, uintptr_t address)
{
  static const struct ccfi_list pieces
      = { CCFI_CLAIM_LISTED_PIECE, enumerate_pieces };
  struct lookup lookup = { .address = address };
  struct ccfi_index index;
  if (ccfi_index_find (module, &pieces, &index))
    ccfi_indexed_any (
	&index, address,
	module->digest ? note_indexed_piece : note_indexed_record, &lookup);
  /* Code with no record has no type, so a miss must be no forgery.  */
  if (!lookup.found.start)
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
