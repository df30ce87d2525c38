/* The evidence in a module that a function's address is taken.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REFERENCES_H
#define CCFI_REFERENCES_H

#include "libccfi/modules/dynamic.h"

/* An ADDRESS that the loader put in writable memory.  */
struct ccfi_relocated
{
  uintptr_t module; /* The start of the one whose memory that is.  */
  uintptr_t address;
};

/* Note those, before anything can overwrite them.  */
void ccfi_references_start (void);

/* Whether TEST holds for a function whose address MODULE's hardened code takes
   or, outside the base system, that it exports.  */
bool ccfi_named_any (const struct ccfi_module *module, ccfi_address_test *test,
		     void *data);

/* Whether FUNCTION is such a one for any hardened module.  */
bool ccfi_named_by_hardened_p (uintptr_t function);

/* Whether TEST holds for an address, perhaps a label's, that MODULE's
   relocations are known to take.  */
bool ccfi_relocated_any (const struct ccfi_module *module,
			 ccfi_address_test *test, void *data);

/* The two tests above for one ADDRESS.  Corrupt memory can make them say no.
 */
bool ccfi_names_p (const struct ccfi_module *module, uintptr_t address);
bool ccfi_relocates_p (const struct ccfi_module *module, uintptr_t address);

/* Whether ADDRESS is that of dlsym or dlvsym.  */
bool ccfi_lookup_function_p (uintptr_t address);

/* Whether MODULE can get results of dlsym that we do not see.  */
bool ccfi_looks_up_unseen_p (const struct ccfi_module *module);

/* A test for one ADDRESS, the WANTED one.  */
static inline bool
ccfi_same_address_p (uintptr_t address, void *wanted)
{
  return address == (uintptr_t)wanted;
}

#endif
