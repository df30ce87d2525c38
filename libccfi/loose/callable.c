/* The loose check, for pointers that no tag can vouch for.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/callable.h"

#include "libccfi/entries/light.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/functions.h"
#include "libccfi/modules/records.h"
#include "libccfi/report/refusals.h"
#include "libccfi/support/memory.h"
#include "libccfi/tags/facts.h"
#include "libccfi/tags/table.h"
#include "libccfi/wrappers/signals.h"

#include <dlfcn.h>
#include <string.h>

struct search
{
  uintptr_t target;
  bool trust_writable;
  enum ccfi_record_kind kind; /* Of the hardened function found there.  */
};

static bool
record_takes_address_p (const struct ccfi_record *record, void *data)
{
  struct search *search = data;
  enum ccfi_record_kind kind = ccfi_record_kind (record);
  if (kind > CCFI_RECORD_ADDRESS_TAKEN
      || ccfi_record_target (record) != search->target)
    return false;
  search->kind = kind;
  return kind >= CCFI_RECORD_CALLABLE_FUNCTION;
}

static bool
relocation_takes_address_p (uintptr_t address, bool writable, void *data)
{
  const struct search *search = data;
  return address == search->target && (!writable || search->trust_writable);
}

static bool
module_takes_address_p (const struct ccfi_module *module, void *data)
{
  struct search *search = data;
  search->trust_writable = !module->sealed;
  return module->role != CCFI_MODULE_RUNTIME
	 && (ccfi_record_any (module, record_takes_address_p, search)
	     || ccfi_relocation_any (module, relocation_takes_address_p,
				     search));
}

static bool
relocated_at_start_p (uintptr_t target)
{
  for (size_t i = 0; i < ccfi_state.relocated_count; i++)
    if (ccfi_state.relocated[i] == target)
      return true;
  return false;
}

/* A position-dependent program has no relocations to show which functions of
   a static base system are in its vtables.  */
static bool
in_constants_p (const struct ccfi_module *module, uintptr_t target)
{
  for (size_t i = 0; !module->bias && i < module->header_count; i++)
    {
      const Elf64_Phdr *segment = &module->headers[i];
      if (segment->p_type != PT_GNU_RELRO
	  && (segment->p_type != PT_LOAD || segment->p_flags != PF_R))
	continue;
      const uintptr_t *words
	  = (const uintptr_t *)(segment->p_vaddr & -sizeof target);
      for (size_t j = 0; j < segment->p_filesz / sizeof target; j++)
	if (words[j] == target)
	  return true;
    }
  return false;
}

static bool
lookup_function_p (const char *name, void *data)
{
  (void)data;
  return strcmp (name, "dlsym") == 0 || strcmp (name, "dlvsym") == 0;
}

/* A static program need not contain it for our sake.  */
#pragma weak dlsym

/* Stock code does not tell us what dlsym gave it, and nor does a call through
   a pointer.  */
static bool
looks_up_unseen_p (const struct ccfi_module *module, void *data)
{
  if (module->role == CCFI_MODULE_STOCK)
    return ccfi_import_any (module, lookup_function_p, data);
  struct search search = { .target = (uintptr_t)dlsym };
  return search.target
	 && ccfi_record_any (module, record_takes_address_p, &search);
}

static bool
exported_p (const struct ccfi_module *module, uintptr_t target)
{
  uintptr_t start;
  return ccfi_symbol_at (module, target, &start) && start == target;
}

static bool
runtime_code_p (const struct ccfi_module *module, uintptr_t target)
{
#if CCFI_PINNED
  extern const char ccfi_code_start[] CCFI_INTERNAL;
  extern const char ccfi_code_end[] CCFI_INTERNAL;
  (void)module;
  return target >= (uintptr_t)ccfi_code_start
	 && target < (uintptr_t)ccfi_code_end;
#else
  (void)target;
  return module->role == CCFI_MODULE_RUNTIME;
#endif
}

/* Whether TARGET, in MODULE's code, may be called through a pointer.  */
static bool
valid_target_p (const struct ccfi_module *module, uintptr_t target)
{
  if (ccfi_signal_entry_p (target))
    return true;
  if (runtime_code_p (module, target))
    return false;
  /* ld.so looks up the vDSO's functions for libc, with no relocation.  */
  if (CCFI_PINNED && strcmp (module->path, "linux-vdso.so.1") == 0)
    return exported_p (module, target);

  enum ccfi_position position = ccfi_position_of (module, target);
  if (module->role == CCFI_MODULE_STOCK)
    return position != CCFI_INSIDE_FUNCTION || exported_p (module, target);

  struct search search = { .target = target };
  if (module_takes_address_p (module, &search))
    return true;
  enum ccfi_record_kind kind = search.kind;
  if (ccfi_module_any (module_takes_address_p, &search))
    return true;

  if (ccfi_base_function_p (module, target))
    return relocated_at_start_p (target) || in_constants_p (module, target)
	   || (position == CCFI_FUNCTION_ENTRY
	       && ccfi_module_any (looks_up_unseen_p, NULL));

  /* Stock objects in the module can take the address of their own functions
     and of our public ones, and leave no trace.  */
  return exported_p (module, target)
	 || (position == CCFI_FUNCTION_ENTRY
	     && kind != CCFI_RECORD_LOCAL_FUNCTION
	     && ccfi_has_stock_code_p (module));
}

bool
ccfi_harmless_p (uintptr_t value)
{
  struct ccfi_module module;
  return ccfi_sentinel_p (value) || ccfi_refusal_p (value)
	 || (ccfi_module_find (value, &module)
	     && !(ccfi_module_rights (&module, value) & PF_X));
}

__attribute__ ((noinline)) static bool
examine (uintptr_t value)
{
  /* Code outside every module was generated at run time.  */
  struct ccfi_module module;
  if (!ccfi_checking_p () || ccfi_harmless_p (value)
      || !ccfi_module_find (value, &module))
    return true;
  if (!valid_target_p (&module, value))
    return false;
  ccfi_learn (ccfi_fact (CCFI_CLAIM_CALLABLE, value, 0));
  return true;
}

/* Whether VALUE is known to be callable.  The quick path sees only the cache.
 */
static bool
known_callable_p (uintptr_t value)
{
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_CALLABLE, value, 0);
  uint64_t *cached = &ccfi_tables ()->callable_tags[ccfi_function_index (
      value, CCFI_CALLABLE_TAG_BITS)];
  uint64_t tag = ccfi_tag_read (cached);
  if (tag && ccfi_verify (fact, tag))
    return true;
  if (!ccfi_known_p (fact))
    return false;
  ccfi_tag_write (cached, ccfi_sign (fact, 0));
  return true;
}

bool
ccfi_callable_p (uintptr_t value)
{
  return ccfi_sentinel_p (value) || known_callable_p (value)
	 || examine (value);
}

ccfi_code
ccfi_callable_slowly (uintptr_t caller, ccfi_code value)
{
  if (likely (ccfi_callable_p ((uintptr_t)value)))
    return value;
  return ccfi_refuse (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_LOOSE,
						.value = (uintptr_t)value,
						.caller = caller });
}

ccfi_code
ccfi_check_callable (ccfi_code value)
{
  return ccfi_callable_slowly (CCFI_CALLER (), value);
}

void
__ccfi_allow (ccfi_code symbol)
{
  uintptr_t value = (uintptr_t)symbol;
  /* The pinned key is older than our start-up.  */
  if (ccfi_checking_p () ? !ccfi_harmless_p (value) : CCFI_PINNED)
    ccfi_learn (ccfi_fact (CCFI_CLAIM_CALLABLE, value, 0));
}

static bool
remember_if_writable (uintptr_t address, bool writable, void *list)
{
  struct ccfi_module module;
  if (writable && ccfi_module_find (address, &module)
      && module.role == CCFI_MODULE_BASE
      && (ccfi_module_rights (&module, address) & PF_X))
    *(uintptr_t *)ccfi_buffer_extend (list, sizeof address) = address;
  return false;
}

void
ccfi_callable_start (void)
{
  struct ccfi_buffer list = { 0 };
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    ccfi_relocation_any (&ccfi_state.modules[i], remember_if_writable, &list);
  ccfi_seal (list.data, list.capacity);
  ccfi_state.relocated = (const uintptr_t *)list.data;
  ccfi_state.relocated_count = list.size / sizeof *ccfi_state.relocated;
}
