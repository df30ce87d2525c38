/* Questions to a module's dynamic section: its symbols, its dependencies and
   its relocations.  Unlike dlsym and dladdr they take no lock, allocate
   nothing and read only what RELRO protects.  The module must stay loaded
   meanwhile.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_DYNAMIC_H
#define CCFI_DYNAMIC_H

#include "libccfi/modules/module.h"

/* Return the name that MODULE gives itself, or else its file's.  */
const char *ccfi_soname (const struct ccfi_module *module);

/* Return MODULE's array of constructors, and set *COUNT.  */
const uintptr_t *ccfi_constructors (const struct ccfi_module *module,
				    size_t *count);

/* Return the file name of a dependency that starts with PREFIX, or null.  */
const char *ccfi_needed_like (const struct ccfi_module *module,
			      const char *prefix);

typedef bool ccfi_string_test (const char *name, void *data);

/* Whether TEST holds for one of MODULE's dependencies.  */
bool ccfi_needed_any (const struct ccfi_module *module, ccfi_string_test *test,
		      void *data);

/* Whether a dependency of USER has the same file name as PATH.  */
bool ccfi_needs_file_p (const struct ccfi_module *user, const char *path);

/* Whether USER names LIBRARY as a dependency.  */
bool ccfi_needs_p (const struct ccfi_module *user,
		   const struct ccfi_module *library);

/* Whether FIELD is in one of MODULE's tables of relocations or of symbols.  */
bool ccfi_in_loader_tables_p (const struct ccfi_module *module,
			      uintptr_t field);

/* Return the address of MODULE's own definition of NAME, or 0.  */
uintptr_t ccfi_address_in (const struct ccfi_module *module, const char *name);

/* Whether MODULE defines a name whose node in the graph is SYMBOL.  This works
   with a digest too.  */
bool ccfi_defines_node_p (const struct ccfi_module *module, uint32_t symbol);

/* Add those nodes to BUFFER.  */
struct ccfi_buffer;
void ccfi_copy_definitions (const struct ccfi_module *module,
			    struct ccfi_buffer *buffer);

/* Return the name of MODULE's dynamic symbol that covers ADDRESS, or null,
   and set *START to the symbol's address.  The PLT entry that stands for an
   imported function in a position-dependent program counts.  */
const char *ccfi_symbol_at (const struct ccfi_module *module,
			    uintptr_t address, uintptr_t *start);

/* Likewise for one that starts at FUNCTION.  Corrupt memory can hide it.  */
const char *ccfi_symbol_of (const struct ccfi_module *module,
			    uintptr_t function);

typedef bool ccfi_address_test (uintptr_t address, void *data);

/* Whether TEST holds for the address of such a symbol.  */
bool ccfi_export_any (const struct ccfi_module *module,
		      ccfi_address_test *test, void *data);

struct ccfi_function_symbol
{
  const char *name;
  uintptr_t address;
  bool indirect; /* Then ADDRESS is its resolver's.  */
  bool versioned;
};

typedef bool ccfi_symbol_test (const struct ccfi_function_symbol *symbol,
			       void *data);

/* Whether TEST holds for a function that MODULE defines and exports.  */
bool ccfi_function_symbol_any (const struct ccfi_module *module,
			       ccfi_symbol_test *test, void *data);

/* Return the name whose address a relocation of MODULE puts at PLACE, or null.
 */
const char *ccfi_import_at (const struct ccfi_module *module, uintptr_t place);

/* Return the word through which FUNCTION, an entry of a PLT, jumps; or 0.  */
uintptr_t ccfi_linkage_word (uintptr_t function);

/* Whether FUNCTION starts as a PLT or one of its entries does.  */
bool ccfi_linkage_table_p (uintptr_t function);

/* Whether TEST holds for a symbol that a relocation of MODULE looks up.  */
bool ccfi_import_any (const struct ccfi_module *module, ccfi_string_test *test,
		      void *data);

struct ccfi_relocation
{
  uintptr_t address; /* Its result.  */
  uintptr_t place;   /* Where that went, or 0 if RELRO covers it.  */
  bool certain;	     /* If not, ADDRESS is what PLACE holds by now.  */
  bool of_function;  /* It asked for a symbol that is one.  */
};

typedef bool ccfi_relocation_test (const struct ccfi_relocation *relocation,
				   void *data);

/* What to do about results that only a writable word can tell.  A module that
   has run may have closed the word's page.  */
enum ccfi_writable_words
{
  CCFI_READ_WRITABLE,
  CCFI_PROBE_WRITABLE,
  CCFI_SKIP_WRITABLE
};

/* Whether TEST holds for an address that MODULE's relocations take.  Entries
   for the PLT only serve calls, and do not count.  */
bool ccfi_relocation_any (const struct ccfi_module *module,
			  enum ccfi_writable_words writable,
			  ccfi_relocation_test *test, void *data);

#endif
