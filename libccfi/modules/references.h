/* The evidence in a module that a function's address is taken.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REFERENCES_H
#define CCFI_REFERENCES_H

#include "libccfi/modules/dynamic.h"

/* Whether TEST holds for a function whose address MODULE's hardened code takes
   or, outside the base system, that it exports.  */
bool ccfi_named_any (const struct ccfi_module *module, ccfi_address_test *test,
		     void *data);

/* Whether TEST holds for an address, perhaps a label's, that MODULE's
   relocations are known to take.  */
bool ccfi_relocated_any (const struct ccfi_module *module,
			 ccfi_address_test *test, void *data);

/* Whether MODULE can get results of dlsym that we do not see.  */
bool ccfi_looks_up_unseen_p (const struct ccfi_module *module);

/* Whether an instruction of the user's, or a table, works out TARGET, which is
   in the same MODULE, with no relocation left.  Hardened code counts only if
   IN_HARDENED.  It searches the module itself, and is slow.  */
bool ccfi_linked_reference_p (const struct ccfi_module *module,
			      uintptr_t target, bool in_hardened);

#endif
