/* Whose is the code in a hardened module that has no record: a stock object's,
   or the base system's?
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_ORIGIN_H
#define CCFI_ORIGIN_H

#include "libccfi/modules/unwind.h"

/* What came from the user's objects, by the markers of boundary.S.  The first
   span is that of plain .text.  */
struct ccfi_own_code
{
  struct ccfi_span spans[CCFI_MARKER_PAIRS];
  /* The base system's archives among the user's.  Any more count as stock.  */
  struct ccfi_span holes[16];
  size_t hole_count;
  uintptr_t first_boundary; /* Of plain .text.  */
  /* If not, there is one span, which also has the start files and the PLT.  */
  bool exact;
};

void ccfi_own_code_of (const struct ccfi_module *module,
		       struct ccfi_own_code *own);

bool ccfi_own_code_p (const struct ccfi_own_code *own, uintptr_t address);

/* Whether FUNCTION, from an unwind entry, is the user's.  It reads the module.
 */
bool ccfi_own_function_p (const struct ccfi_module *module,
			  const struct ccfi_own_code *own,
			  struct ccfi_span function);

/* Whether ADDRESS, which has neither a record nor an unwind entry, is in code
   of the user's, and not in the padding before a function.  It reads the
   module.  */
bool ccfi_unlisted_code_p (const struct ccfi_module *module,
			   uintptr_t address);

/* Whether the function at ADDRESS belongs to the base system, shared or
   linked into MODULE.  */
bool ccfi_base_function_p (const struct ccfi_module *module,
			   uintptr_t address);

/* Code that is neither hardened nor the base system's.  */
enum ccfi_stock_code
{
  CCFI_NO_STOCK_CODE,
  CCFI_STOCK_LEAVES, /* Assembly that names no other code and no variable.  */
  CCFI_STOCK_CALLERS
};

enum ccfi_stock_code ccfi_stock_code_of (const struct ccfi_module *module);

#endif
