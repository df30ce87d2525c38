/* Where a module's functions start, according to its unwind table, and whose
   they are.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FUNCTIONS_H
#define CCFI_FUNCTIONS_H

#include "libccfi/modules/modules.h"

enum ccfi_position
{
  CCFI_NO_UNWIND_ENTRY,
  CCFI_INSIDE_FUNCTION,
  CCFI_FUNCTION_ENTRY
};

enum ccfi_position ccfi_position_of (const struct ccfi_module *module,
				     uintptr_t address);

/* Return the name of the hardened function that holds ADDRESS, or null.  */
const char *ccfi_function_name (const struct ccfi_module *module,
				uintptr_t address);

/* Whether a hardened function starts at ADDRESS, and was defined with the type
   whose hash is TYPE.  */
bool ccfi_function_has_type_p (uintptr_t address, uint32_t type);

/* Whether the function at ADDRESS belongs to the base system, shared or
   linked into MODULE.  */
bool ccfi_base_function_p (const struct ccfi_module *module,
			   uintptr_t address);

/* Whether MODULE has code that is neither hardened nor the base system's.  */
bool ccfi_has_stock_code_p (const struct ccfi_module *module);

#endif
