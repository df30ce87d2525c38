/* The evidence in a module that a function's address is taken.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/references.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/records.h"

#include <dlfcn.h>
#include <string.h>

struct walk
{
  const struct ccfi_module *module;
  ccfi_address_test *test;
  void *data;
};

static bool
test_record (const struct ccfi_record *record, void *data)
{
  const struct walk *walk = data;
  unsigned kind = ccfi_record_kind (record);
  return (kind == CCFI_RECORD_CALLABLE_FUNCTION
	  || kind == CCFI_RECORD_ADDRESS_TAKEN)
	 && walk->test (ccfi_record_target (record), walk->data);
}

static bool
test_relocation (const struct ccfi_relocation *relocation, void *data)
{
  const struct walk *walk = data;
  return walk->test (relocation->address, walk->data);
}

static bool
listed_any (const uintptr_t *list, size_t count, ccfi_address_test *test,
	    void *data)
{
  for (size_t i = 0; i < count; i++)
    if (test (list[i], data))
      return true;
  return false;
}

bool
ccfi_named_any (const struct ccfi_module *module, ccfi_address_test *test,
		void *data)
{
  if (module->digest)
    return listed_any (CCFI_DIGEST_PART (module->digest, named),
		       module->digest->named.count, test, data);
  return ccfi_record_any (module, test_record,
			  &(struct walk){ module, test, data })
	 || (module->role != CCFI_MODULE_BASE
	     && ccfi_export_any (module, test, data));
}

bool
ccfi_relocated_any (const struct ccfi_module *module, ccfi_address_test *test,
		    void *data)
{
  if (module->digest)
    return listed_any (CCFI_DIGEST_PART (module->digest, relocated),
		       module->digest->relocated.count, test, data);
  /* A late module is read when it is new.  For the others, what was in
     writable memory then is in ccfi_state.  */
  return ccfi_relocation_any (
      module, module->permanent ? CCFI_SKIP_WRITABLE : CCFI_PROBE_WRITABLE,
      test_relocation, &(struct walk){ module, test, data });
}

static bool
lookup_name_p (const char *name, void *data)
{
  (void)data;
  return strcmp (name, "dlsym") == 0 || strcmp (name, "dlvsym") == 0;
}

/* A static program need not contain it for our sake.  */
#pragma weak dlsym

static bool
lookup_function_p (uintptr_t address, void *data)
{
  (void)data;
  return address && address == (uintptr_t)dlsym;
}

/* Stock code does not tell us what dlsym gave it, and nor does a call through
   a pointer.  */
bool
ccfi_looks_up_unseen_p (const struct ccfi_module *module)
{
  if (module->digest)
    return module->digest->looks_up_unseen;
  if (module->role == CCFI_MODULE_STOCK)
    return ccfi_import_any (module, lookup_name_p, NULL);
  return ccfi_record_any (module, test_record,
			  &(struct walk){ module, lookup_function_p, NULL });
}
