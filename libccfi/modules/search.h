/* Searching a module for addresses that the linker has worked out.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SEARCH_H
#define CCFI_SEARCH_H

#include "libccfi/modules/module.h"

/* Whether an instruction of the user's, or a table, works out TARGET, which is
   in the same MODULE, with no relocation left.  Hardened code counts only if
   IN_HARDENED.  It searches the module itself, and is slow.  */
bool ccfi_linked_reference_p (const struct ccfi_module *module,
			      uintptr_t target, bool in_hardened);

/* Whether TARGET, which has no unwind entry, is in a row of stubs whose first
   MODULE names.  OpenGL's dispatcher, for one, hands them out by index.  */
bool ccfi_indexed_stub_p (const struct ccfi_module *module, uintptr_t target);

#endif
