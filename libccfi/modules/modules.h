/* The modules of the process.  Checks know them from read-only copies, and
   take no lock.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MODULES_H
#define CCFI_MODULES_H

#include "libccfi/modules/module.h"
#include "libccfi/support/variant.h"

/* Under abi=pinned, the base system is hardened code too.  */
static inline bool
ccfi_built_hardened_p (const struct ccfi_module *module)
{
  return module->role == CCFI_MODULE_HARDENED
	 || (CCFI_BASE_IS_HARDENED && module->role == CCFI_MODULE_BASE);
}

/* Fill in ccfi_state's lists of modules.  BLOCK is null, or a block of records
   in any of them.  */
void ccfi_modules_start (uintptr_t block);

/* Return the module that maps ADDRESS and is never unloaded, or null.  */
const struct ccfi_module *ccfi_permanent_module (uintptr_t address);

/* Describe in *MODULE the one that maps ADDRESS, if one does.  */
bool ccfi_module_find (uintptr_t address, struct ccfi_module *module);

typedef bool ccfi_module_test (const struct ccfi_module *module, void *data);

/* Whether TEST holds for some module.  The permanent ones come first.  */
bool ccfi_module_any (ccfi_module_test *test, void *data);

/* Return a number that changes with the set of loaded modules.  */
uint64_t ccfi_module_generation (void);

/* Whether ADDRESS is in the read-only part of any module.  */
bool ccfi_read_only_p (uintptr_t address);

/* Whether the word at ADDRESS is as the loader left it.  A module that was
   linked without RELRO has nothing better than writable data.  */
bool ccfi_constant_p (uintptr_t address);

/* Find the module whose code runs when FUNCTION is called, looking through the
   PLT entry that stands for it in a position-dependent program.  */
bool ccfi_implementer_of (uintptr_t function, struct ccfi_module *module);

#endif
