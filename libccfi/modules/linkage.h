/* What a module defines, imports and depends on, by the hashes of the names.
   Unlike those of dynamic.h, these questions are safe beside dlclose.  A
   symbol is its node in the graph of evidence, and so is a file's name.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LINKAGE_H
#define CCFI_LINKAGE_H

#include "libccfi/modules/dynamic.h"

enum ccfi_language
{
  CCFI_C,
  CCFI_CXX,
  CCFI_STANDARD_CXX /* In the namespaces of its library.  */
};

struct ccfi_import
{
  uint32_t symbol;
  enum ccfi_language language;
};

typedef bool ccfi_imported_test (struct ccfi_import import, void *data);

/* Whether TEST holds for a symbol that a relocation of MODULE looks up.  */
bool ccfi_imported_any (const struct ccfi_module *module,
			ccfi_imported_test *test, void *data);

bool ccfi_imports_p (const struct ccfi_module *module, uint32_t symbol);

/* A table of these needs no relocation.  */
typedef char ccfi_short_name[32];

bool ccfi_imports_one_of_p (const struct ccfi_module *module,
			    const ccfi_short_name *names, size_t count);

/* Whether MODULE imports dlopen or dlsym.  */
bool ccfi_opens_modules_p (const struct ccfi_module *module);

/* Whether it imports a symbol of C++.  */
bool ccfi_links_as_cxx_p (const struct ccfi_module *module);

bool ccfi_base_defines_p (uint32_t symbol);

typedef bool ccfi_name_test (uint32_t name, void *data);

/* Whether TEST holds for the name of one of MODULE's dependencies.  */
bool ccfi_dependency_any (const struct ccfi_module *module,
			  ccfi_name_test *test, void *data);

/* Whether it holds for a name under which others may depend on MODULE.  */
bool ccfi_module_name_any (const struct ccfi_module *module,
			   ccfi_name_test *test, void *data);

bool ccfi_depends_on_p (const struct ccfi_module *user,
			const struct ccfi_module *library);

#endif
