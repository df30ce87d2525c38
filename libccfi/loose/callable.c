/* The loose check, for pointers that no tag can vouch for.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/callable.h"

#include "libccfi/modules/functions.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/origin.h"
#include "libccfi/modules/references.h"
#include "libccfi/modules/search.h"
#include "libccfi/report/refusals.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/support/valgrind.h"
#include "libccfi/tags/facts.h"
#include "libccfi/tags/table.h"

#include <string.h>

static bool
takes_address_p (const struct ccfi_module *module, void *target)
{
  return module->role != CCFI_MODULE_RUNTIME
	 && (ccfi_named_any (module, ccfi_same_address_p, target)
	     || ccfi_relocated_any (module, ccfi_same_address_p, target));
}

static bool
relocated_at_start_p (uintptr_t target)
{
  for (size_t i = 0; i < ccfi_state.relocated_count; i++)
    if (ccfi_state.relocated[i] == target)
      return true;
  return false;
}

/* Whether MODULE takes TARGET's address, or writable data had it at start-up.
 */
static bool
address_taken_p (const struct ccfi_module *module, uintptr_t target)
{
  return takes_address_p (module, (void *)target)
	 || relocated_at_start_p (target);
}

static bool
looks_up_unseen_p (const struct ccfi_module *module, void *data)
{
  (void)data;
  return ccfi_looks_up_unseen_p (module);
}

/* Whether TARGET, in code of the base system, may be called.  */
static bool
valid_in_base_p (const struct ccfi_module *module, uintptr_t target)
{
  /* ld.so and programs find the vDSO's functions with no relocation.  */
  if (module->permanent && strcmp (module->path, "linux-vdso.so.1") == 0)
    return ccfi_export_any (module, ccfi_same_address_p, (void *)target);
  return relocated_at_start_p (target)
	 || ccfi_module_any (takes_address_p, (void *)target)
	 || (ccfi_unwound_at (module, target).start == target
	     && ccfi_module_any (looks_up_unseen_p, NULL))
	 || (module->role == CCFI_MODULE_HARDENED
	     && ccfi_linked_reference_p (module, target, false));
}

/* Whether TARGET, in PIECE of the hardened MODULE, may be called.  */
static bool
valid_in_piece_p (const struct ccfi_module *module,
		  const struct ccfi_piece *piece, uintptr_t target)
{
  /* Relocations also take labels.  Only an asm can name such a place.  */
  if (target != piece->start)
    return ccfi_named_any (module, ccfi_same_address_p, (void *)target);
  if (address_taken_p (module, target))
    return true;

  /* Stock objects in the module can take the address of public functions and
     leave no trace.  A static pinned libc is not for them to name.  */
  unsigned kind = ccfi_piece_kind (piece);
  if (kind == CCFI_RECORD_PUBLIC_FUNCTION
      || kind == CCFI_RECORD_EXEMPT_FUNCTION)
    {
      struct ccfi_own_code own;
      ccfi_own_code_of (module, &own);
      if ((!CCFI_BASE_IS_HARDENED || ccfi_own_code_p (&own, target))
	  && ccfi_has_stock_code_p (module))
	return true;
    }
  return kind < CCFI_RECORD_CONSTRUCTOR
	 && ccfi_linked_reference_p (module, target, false);
}

/* Whether TARGET, in the hardened MODULE, may be called.  */
static bool
valid_in_hardened_p (const struct ccfi_module *module, uintptr_t target)
{
  struct ccfi_piece piece = ccfi_piece_at (module, target);
  if (piece.start)
    return valid_in_piece_p (module, &piece, target);
  if (address_taken_p (module, target))
    return true;
  if (ccfi_base_function_p (module, target))
    return valid_in_base_p (module, target);

  uintptr_t entry = ccfi_unwound_at (module, target).start;
  if (entry)
    return (entry == target && ccfi_has_stock_code_p (module))
	   || ccfi_linked_reference_p (module, target, false);
  /* Assembly, or bytes that the program has put among its code.  A program's
     PLT entry may be an ifunc's address for other modules too.  */
  return ccfi_unlisted_code_p (module, target)
	 || ccfi_linked_reference_p (module, target, true)
	 || ccfi_module_any (takes_address_p, (void *)target);
}

/* Whether TARGET, in one of MODULE's executable pages, may be called through a
   pointer.  */
static bool
valid_target_p (const struct ccfi_module *module, uintptr_t target)
{
  if (ccfi_signal_entry_p (target))
    return true;
  if (ccfi_runtime_code_p (target, module->role == CCFI_MODULE_RUNTIME)
      || !(ccfi_module_rights (module, target) & PF_X))
    return false;
  if (module->role == CCFI_MODULE_HARDENED)
    return valid_in_hardened_p (module, target);
  if (module->role == CCFI_MODULE_BASE)
    return valid_in_base_p (module, target);
  uintptr_t entry = ccfi_unwound_at (module, target).start;
  return !entry || entry == target
	 || ccfi_named_any (module, ccfi_same_address_p, (void *)target);
}

bool
ccfi_harmless_p (uintptr_t value)
{
  struct ccfi_module module;
  return ccfi_sentinel_p (value) || ccfi_refusal_p (value)
	 || (ccfi_module_find (value, &module)
	     && !(ccfi_module_page_rights (&module, value) & PF_X));
}

/* Only a verdict on a module's code is kept: other memory may change its
   rights.  */
__attribute__ ((noinline)) static bool
examine (uintptr_t value)
{
  if (!ccfi_checking_p () || ccfi_refusal_p (value))
    return true;
  struct ccfi_module module;
  for (int attempts = 2; attempts; attempts--)
    {
      /* Code anywhere else was generated at run time.  */
      if (!ccfi_module_find (value, &module)
	  || !(ccfi_module_page_rights (&module, value) & PF_X))
	return true;
      if (valid_target_p (&module, value))
	{
	  ccfi_learn (ccfi_fact (CCFI_CLAIM_CALLABLE, value, 0));
	  return true;
	}
      if (!ccfi_late_replaced_p (&module))
	break;
    }
  return false;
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
  if (tag && ccfi_signed_p (fact, tag))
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
	 || (!ccfi_in_vault_p (value) && ccfi_test_with_room (examine, value));
}

ccfi_code
ccfi_callable_slowly (uintptr_t caller, ccfi_code value)
{
  value = (ccfi_code)ccfi_defined ((uintptr_t)value);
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
  /* Before start-up, only such a key can sign.  */
  if (ccfi_checking_p () ? !ccfi_harmless_p (value) : CCFI_KEY_IN_REGISTERS)
    ccfi_learn (ccfi_fact (CCFI_CLAIM_CALLABLE, value, 0));
}

static bool
remember_if_writable (const struct ccfi_relocation *relocation, void *list)
{
  struct ccfi_module module;
  uintptr_t address = relocation->address;
  if (!relocation->certain && ccfi_module_find (address, &module)
      && (module.role == CCFI_MODULE_BASE || !module.bias)
      && (ccfi_module_rights (&module, address) & PF_X))
    *(uintptr_t *)ccfi_buffer_extend (list, sizeof address) = address;
  return false;
}

void
ccfi_callable_start (void)
{
  struct ccfi_buffer list = { 0 };
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    ccfi_relocation_any (&ccfi_state.modules[i], CCFI_READ_WRITABLE,
			 remember_if_writable, &list);
  ccfi_seal (list.data, list.capacity);
  ccfi_state.relocated = (const uintptr_t *)list.data;
  ccfi_state.relocated_count = list.size / sizeof *ccfi_state.relocated;
}
