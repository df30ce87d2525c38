/* What a module defines, imports and depends on, by the hashes of the names.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/linkage.h"

#include "libccfi/include/graph.h"
#include "libccfi/modules/digest.h"

#include <string.h>

static enum ccfi_language
language_of (const char *name)
{
  if (name[0] != '_' || name[1] != 'Z')
    return strcmp (name, "__gxx_personality_v0") == 0
		   || strcmp (name, "__cxa_throw") == 0
	       ? CCFI_CXX
	       : CCFI_C;
  /* Skip what says that it is a vtable, RTTI or a guard, and is nested.  */
  name += strlen ("_Z");
  if ((*name == 'T' || *name == 'G') && name[1])
    name += 2;
  name += strspn (name, "ZNKVRO");
  return *name == 'S'
		 || strncmp (name + strspn (name, "0123456789"), "__", 2) == 0
	     ? CCFI_STANDARD_CXX
	     : CCFI_CXX;
}

struct import_walk
{
  ccfi_imported_test *test;
  void *data;
  const char *latest;
};

static bool
test_import (const char *name, void *data)
{
  /* The linker sorts relocations by their symbols.  */
  struct import_walk *walk = data;
  if (name == walk->latest)
    return false;
  walk->latest = name;
  return walk->test (
      (struct ccfi_import){ ccfi_symbol_node (name), language_of (name) },
      walk->data);
}

bool
ccfi_imported_any (const struct ccfi_module *module, ccfi_imported_test *test,
		   void *data)
{
  if (!module->digest)
    return ccfi_import_any (module, test_import,
			    &(struct import_walk){ test, data, NULL });
  const struct ccfi_import *imports
      = CCFI_DIGEST_PART (module->digest, imports);
  for (size_t i = 0; i < module->digest->imports.count; i++)
    if (test (imports[i], data))
      return true;
  return false;
}

static bool
same_symbol_p (struct ccfi_import import, void *wanted)
{
  return import.symbol == *(const uint32_t *)wanted;
}

bool
ccfi_imports_p (const struct ccfi_module *module, uint32_t symbol)
{
  return ccfi_imported_any (module, same_symbol_p, &symbol);
}

bool
ccfi_imports_one_of_p (const struct ccfi_module *module,
		       const ccfi_short_name *names, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (ccfi_imports_p (module, ccfi_symbol_node (names[i])))
      return true;
  return false;
}

bool
ccfi_opens_modules_p (const struct ccfi_module *module)
{
  return ccfi_imports_p (module, ccfi_symbol_node ("dlopen"))
	 || ccfi_imports_p (module, ccfi_symbol_node ("dlsym"));
}

static bool
mangled_p (struct ccfi_import import, void *data)
{
  (void)data;
  return import.language != CCFI_C;
}

bool
ccfi_links_as_cxx_p (const struct ccfi_module *module)
{
  return ccfi_imported_any (module, mangled_p, NULL);
}

static bool
base_defines_p (const struct ccfi_module *module, void *symbol)
{
  return module->role == CCFI_MODULE_BASE
	 && ccfi_defines_node_p (module, *(const uint32_t *)symbol);
}

bool
ccfi_base_defines_p (uint32_t symbol)
{
  return ccfi_module_any (base_defines_p, &symbol);
}

struct name_walk
{
  ccfi_name_test *test;
  void *data;
};

static bool
test_file (const char *path, void *data)
{
  const struct name_walk *walk = data;
  return walk->test (ccfi_symbol_node (ccfi_file_name (path)), walk->data);
}

CCFI_COLD bool
ccfi_dependency_any (const struct ccfi_module *module, ccfi_name_test *test,
		     void *data)
{
  if (!module->digest)
    return ccfi_needed_any (module, test_file,
			    &(struct name_walk){ test, data });
  const uint32_t *names = CCFI_DIGEST_PART (module->digest, dependencies);
  for (size_t i = 0; i < module->digest->dependencies.count; i++)
    if (test (names[i], data))
      return true;
  return false;
}

CCFI_COLD bool
ccfi_module_name_any (const struct ccfi_module *module, ccfi_name_test *test,
		      void *data)
{
  return test (module->digest ? module->digest->soname
			      : ccfi_symbol_node (ccfi_soname (module)),
	       data)
	 || test_file (module->path, &(struct name_walk){ test, data });
}

static bool
same_name_p (uint32_t name, void *wanted)
{
  return name == *(const uint32_t *)wanted;
}

CCFI_COLD static bool
names_library_p (uint32_t name, void *library)
{
  return ccfi_module_name_any (library, same_name_p, &name);
}

CCFI_COLD bool
ccfi_depends_on_p (const struct ccfi_module *user,
		   const struct ccfi_module *library)
{
  return ccfi_dependency_any (user, names_library_p, (void *)library);
}
