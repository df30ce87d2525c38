/* Which stock code has a real edge to hardened code.  To be loaded is none.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_WRITERS_H
#define CCFI_WRITERS_H

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/modules.h"

/* Whether MODULE signs nothing that we can verify: it is stock, or dlmopen has
   given it a runtime of its own.  */
bool ccfi_foreign_p (const struct ccfi_module *module);

/* Likewise, or it is wholly fast.  Then it is a writer where tags are
   concerned, but its records still tell its casts and its functions' types. */
static inline bool
ccfi_signs_nothing_p (const struct ccfi_module *module)
{
  return module->wholly_fast || ccfi_foreign_p (module);
}

/* Whether such a fast module imports ADDRESS.  */
bool ccfi_fast_imports_p (uintptr_t address);

/* Whether USER depends on another module, OWNER, or imports from it.  */
bool ccfi_links_to_p (const struct ccfi_module *user,
		      const struct ccfi_module *owner);

/* Whether MODULE has code that is neither hardened nor the base system's.  */
bool ccfi_has_stock_code_p (const struct ccfi_module *module);

/* Whether MODULE is a writer: its stock code, or the base system's, can give
   hardened code a function pointer.  */
bool ccfi_writer_p (const struct ccfi_module *module);

/* Return the path of a writer outside the base system, or null.  */
const char *ccfi_some_writer (bool only_cxx);

/* Likewise for a foreign module from which hardened code imports anything.  */
const char *ccfi_some_import (void);

/* Return the path of a module whose stock code calls the hardened MODULE, and
   so knows its package's headers; or null.  */
const char *ccfi_user_of (const struct ccfi_module *module);

/* Hardened code's dlsym has found something in MODULE.  */
void ccfi_note_looked_up (const struct ccfi_module *module);

/* Whether MODULE signs nothing, and that may be so.  */
bool ccfi_looked_up_p (const struct ccfi_module *module);

/* Return the path of such a module, or null.  */
const char *ccfi_some_looked_up (void);

/* One of MODULE's objects has passed a check in hardened code.  */
void ccfi_note_writer (const struct ccfi_module *module);

/* Whether a writer's relocations take ADDRESS.  */
bool ccfi_writer_imports_p (uintptr_t address);

/* Likewise for those of any stock code.  */
bool ccfi_stock_imports_p (uintptr_t address);

/* Likewise for an address for which TEST holds.  */
bool ccfi_stock_imports_any (ccfi_address_test *test, void *data);

/* Whether a writer, or hardened code, gets results of dlsym unseen.  */
bool ccfi_unseen_lookups_p (void);

#endif
