/* The code that a module's records describe.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FUNCTIONS_H
#define CCFI_FUNCTIONS_H

#include "libccfi/modules/modules.h"

/* A struct ccfi_code_record, with its addresses worked out.  */
struct ccfi_piece
{
  uintptr_t start;
  uint32_t size;
  uint32_t word;
  const char *name; /* In the module itself.  */
};

static inline unsigned
ccfi_piece_kind (const struct ccfi_piece *piece)
{
  return piece->word & CCFI_RECORD_KIND_MASK;
}

static inline uint32_t
ccfi_piece_type (const struct ccfi_piece *piece)
{
  return piece->word >> CCFI_RECORD_DETAIL_SHIFT;
}

static inline bool
ccfi_hardened_piece_p (const struct ccfi_piece *piece)
{
  return ccfi_piece_kind (piece) >= CCFI_RECORD_LOCAL_FUNCTION
	 && ccfi_piece_kind (piece) <= CCFI_RECORD_CALLABLE_FUNCTION;
}

typedef bool ccfi_piece_test (const struct ccfi_piece *piece, void *data);

/* Whether TEST holds for one of MODULE's pieces.  */
bool ccfi_piece_any (const struct ccfi_module *module, ccfi_piece_test *test,
		     void *data);

/* Return MODULE's piece that holds ADDRESS, or one that is all zeros.  */
struct ccfi_piece ccfi_piece_at (const struct ccfi_module *module,
				 uintptr_t address);

/* Return the name of the hardened function that holds ADDRESS, or null.  */
const char *ccfi_function_name (const struct ccfi_module *module,
				uintptr_t address);

/* Whether a hardened function starts at ADDRESS, and was defined with the type
   whose hash is TYPE.  */
bool ccfi_function_has_type_p (uintptr_t address, uint32_t type);

#endif
