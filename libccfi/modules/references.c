/* The evidence in a module that a function's address is taken.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/references.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/index.h"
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

CCFI_COLD bool
ccfi_relocated_any (const struct ccfi_module *module, ccfi_address_test *test,
		    void *data)
{
  if (module->digest)
    return listed_any (CCFI_DIGEST_PART (module->digest, relocated),
		       module->digest->relocated.count, test, data);
  /* A late module is read when it is new.  For the others, what was in
     writable memory then is in ccfi_state.  */
  for (size_t i = 0; module->permanent && i < ccfi_state.relocated_count; i++)
    if (ccfi_state.relocated[i].module == module->start
	&& test (ccfi_state.relocated[i].address, data))
      return true;
  return ccfi_relocation_any (
      module, module->permanent ? CCFI_SKIP_WRITABLE : CCFI_PROBE_WRITABLE,
      test_relocation, &(struct walk){ module, test, data });
}

static bool
index_address (uintptr_t address, void *indexer)
{
  ccfi_index_item (indexer, address, address);
  return false;
}

static void
enumerate_named (const struct ccfi_module *module,
		 struct ccfi_indexer *indexer)
{
  ccfi_named_any (module, index_address, indexer);
}

static void
enumerate_relocated (const struct ccfi_module *module,
		     struct ccfi_indexer *indexer)
{
  ccfi_relocated_any (module, index_address, indexer);
}

/* Whether ADDRESS is in MODULE's LIST, which ANY searches if it has no index.
 */
static bool
listed_p (const struct ccfi_module *module, const struct ccfi_list *list,
	  __typeof__ (ccfi_named_any) *any, uintptr_t address)
{
  struct ccfi_index index;
  return ccfi_index_find (module, list, &index)
	     ? ccfi_indexed_any (&index, address, ccfi_same_address_p,
				 (void *)address)
	     : any (module, ccfi_same_address_p, (void *)address);
}

bool
ccfi_names_p (const struct ccfi_module *module, uintptr_t address)
{
  static const struct ccfi_list named
      = { CCFI_CLAIM_LISTED_NAMED, enumerate_named };
  return listed_p (module, &named, ccfi_named_any, address);
}

bool
ccfi_relocates_p (const struct ccfi_module *module, uintptr_t address)
{
  static const struct ccfi_list relocated
      = { CCFI_CLAIM_LISTED_RELOCATED, enumerate_relocated };
  return listed_p (module, &relocated, ccfi_relocated_any, address);
}

/* The graph asks less of a function that nothing names, so no index.  */
static bool
hardened_code_names_p (const struct ccfi_module *module, void *function)
{
  return ccfi_built_hardened_p (module)
	 && ccfi_named_any (module, ccfi_same_address_p, function);
}

bool
ccfi_named_by_hardened_p (uintptr_t function)
{
  return ccfi_module_any (hardened_code_names_p, (void *)function);
}

struct census
{
  struct ccfi_buffer list;
  const struct ccfi_module *module;
};

/* A stock module's own functions need no such evidence, if they have unwind
   entries.  */
static bool
remember_if_writable (const struct ccfi_relocation *relocation, void *data)
{
  struct census *census = data;
  const struct ccfi_module *module = census->module;
  uintptr_t address = relocation->address;
  bool own = address >= module->start && address < module->end;
  if (!relocation->certain && address
      && (!own
	  || (ccfi_module_rights (module, address) & PF_X
	      && (module->role != CCFI_MODULE_STOCK
		  || !ccfi_unwound_at (module, address).start))))
    *(struct ccfi_relocated *)ccfi_buffer_extend (
	&census->list, sizeof (struct ccfi_relocated))
	= (struct ccfi_relocated){ module->start, address };
  return false;
}

void
ccfi_references_start (void)
{
  struct census census = { 0 };
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    {
      census.module = &ccfi_state.modules[i];
      ccfi_relocation_any (census.module, CCFI_READ_WRITABLE,
			   remember_if_writable, &census);
    }
  ccfi_seal (census.list.data, census.list.capacity);
  ccfi_state.relocated = (const struct ccfi_relocated *)census.list.data;
  ccfi_state.relocated_count = census.list.size / sizeof *ccfi_state.relocated;
}

static bool
lookup_name_p (const char *name, void *data)
{
  (void)data;
  return strcmp (name, "dlsym") == 0 || strcmp (name, "dlvsym") == 0;
}

/* A static program need not contain these for our sake.  */
#pragma weak dlsym
#pragma weak dlvsym

bool
ccfi_lookup_function_p (uintptr_t address)
{
  return address
	 && (address == (uintptr_t)dlsym || address == (uintptr_t)dlvsym);
}

static bool
lookup_function_p (uintptr_t address, void *data)
{
  (void)data;
  return ccfi_lookup_function_p (address);
}

/* Stock code does not tell us what dlsym gave it, also if hardened code has
   handed it that function.  */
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
