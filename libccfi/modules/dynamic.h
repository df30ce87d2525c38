/* Questions to a module's dynamic section: its symbols, its dependencies and
   its relocations.  Unlike dlsym and dladdr they take no lock, allocate
   nothing and read only what RELRO protects.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_DYNAMIC_H
#define CCFI_DYNAMIC_H

#include "libccfi/modules/modules.h"

/* Whether USER names LIBRARY as a dependency.  */
bool ccfi_needs_p (const struct ccfi_module *user,
		   const struct ccfi_module *library);

bool ccfi_defines_p (const struct ccfi_module *module, const char *name);

/* Return the name of MODULE's dynamic symbol that covers ADDRESS, or null,
   and set *START to the symbol's address.  The PLT entry that stands for an
   imported function in a position-dependent program counts.  */
const char *ccfi_symbol_at (const struct ccfi_module *module,
			    uintptr_t address, uintptr_t *start);

/* Find the module whose code runs when FUNCTION is called, looking through
   such a PLT entry.  */
bool ccfi_implementer_of (uintptr_t function, struct ccfi_module *module);

/* If FUNCTION, in MODULE's code, only jumps through the GOT, return where to.
   Else return FUNCTION.  */
uintptr_t ccfi_through_linkage_table (const struct ccfi_module *module,
				      uintptr_t function);

typedef bool ccfi_import_test (const char *name, void *data);

/* Whether TEST holds for a symbol that a relocation of MODULE looks up.  */
bool ccfi_import_any (const struct ccfi_module *module, ccfi_import_test *test,
		      void *data);

/* ADDRESS is the result of a relocation.  If WRITABLE it was read from
   memory that may have changed since.  */
typedef bool ccfi_relocation_test (uintptr_t address, bool writable,
				   void *data);

/* Whether TEST holds for an address that MODULE's relocations take.  Entries
   for the PLT only serve calls, and do not count.  */
bool ccfi_relocation_any (const struct ccfi_module *module,
			  ccfi_relocation_test *test, void *data);

#endif
