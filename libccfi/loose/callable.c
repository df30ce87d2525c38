/* The loose check, for pointers that no tag can vouch for.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/callable.h"

#include "libccfi/evidence/exposure.h"
#include "libccfi/evidence/writers.h"
#include "libccfi/include/graph.h"
#include "libccfi/loose/base.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/linkage.h"
#include "libccfi/modules/origin.h"
#include "libccfi/modules/references.h"
#include "libccfi/modules/search.h"
#include "libccfi/report/refusals.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/support/valgrind.h"
#include "libccfi/tags/facts.h"
#include "libccfi/tags/table.h"

#include <string.h>

static bool
takes_address_p (const struct ccfi_module *module, void *target)
{
  return ccfi_names_p (module, (uintptr_t)target)
	 || ccfi_relocates_p (module, (uintptr_t)target);
}

static bool
hardened_takes_address_p (const struct ccfi_module *module, void *target)
{
  return ccfi_built_hardened_p (module) && takes_address_p (module, target);
}

/* Whether hardened code, or a writer, takes the address of TARGET.  */
static bool
imported_p (uintptr_t target)
{
  return ccfi_module_any (hardened_takes_address_p, (void *)target)
	 || ccfi_writer_imports_p (target);
}

/* Whether MODULE can come by the vDSO's functions: by looking for them.  A
   static program does not show its imports.  */
static bool
finds_vdso_p (const struct ccfi_module *module, void *data)
{
  (void)data;
  static const ccfi_short_name names[]
      = { "getauxval", "dl_iterate_phdr", "_r_debug" };
  if (module->role == CCFI_MODULE_BASE
      || (module->role != CCFI_MODULE_HARDENED && !ccfi_writer_p (module)))
    return false;
  return ccfi_imports_one_of_p (module, names, ARRAY_LENGTH (names))
	 || ccfi_has_stock_code_p (module)
	 || (!*module->path && !ccfi_module_header (module, PT_INTERP));
}

/* Whether TARGET, in code of the base system, may be called.  */
static bool
valid_in_base_p (const struct ccfi_module *module, uintptr_t target)
{
  /* ld.so and programs find the vDSO's functions with no relocation.  */
  if (module->permanent && strcmp (module->path, "linux-vdso.so.1") == 0)
    return ccfi_export_any (module, ccfi_same_address_p, (void *)target)
	   && (CCFI_BASE_IS_HARDENED || imported_p (target)
	       || ccfi_module_any (finds_vdso_p, NULL));
  if (module->role == CCFI_MODULE_HARDENED)
    return imported_p (target)
	   || ccfi_linked_reference_p (module, target, false);
  /* With -fno-plt a mere call leaves a relocation, as does the one in crt1. */
  if (ccfi_dangerous_p (module, target))
    return ccfi_named_by_hardened_p (target) || ccfi_writer_imports_p (target);
  if (imported_p (target))
    return true;
  return (ccfi_unseen_lookups_p () && ccfi_exported_p (module, target))
	 || (ccfi_unwound_at (module, target).start == target
	     && ccfi_writer_p (module)
	     && ccfi_linked_reference_p (module, target, false));
}

static bool
own_code_p (const struct ccfi_module *module, uintptr_t address)
{
  struct ccfi_own_code own;
  ccfi_own_code_of (module, &own);
  return ccfi_own_code_p (&own, address);
}

/* Whether stock code can get at FUNCTION, a piece of MODULE, and so cast it.
   Stock objects in the module can take the address of public functions and
   leave no trace.  A static pinned libc is not for them to name.  */
static bool
open_to_stock_code_p (const struct ccfi_module *module,
		      const struct ccfi_piece *function)
{
  unsigned kind = ccfi_piece_kind (function);
  if ((kind == CCFI_RECORD_PUBLIC_FUNCTION
       || kind == CCFI_RECORD_EXEMPT_FUNCTION)
      && (!CCFI_BASE_IS_HARDENED || own_code_p (module, function->start))
      && ccfi_writer_p (module))
    return true;
  return kind < CCFI_RECORD_CONSTRUCTOR
	 && ccfi_linked_reference_p (module, function->start, false);
}

static bool
type_fits_p (const struct ccfi_module *module,
	     const struct ccfi_piece *function, uint32_t type)
{
  uint32_t defined = ccfi_piece_type (function);
  return type == CCFI_ANY_TYPE || defined == CCFI_ANY_TYPE || defined == type
	 || !ccfi_hardened_piece_p (function) || ccfi_foreign_p (module)
	 || ccfi_cast_to_p (module, function, type)
	 || ccfi_given_to_stock_code_p (module, function)
	 || ccfi_stock_imports_p (function->start)
	 || (ccfi_piece_kind (function) == CCFI_RECORD_PUBLIC_FUNCTION
	     && ccfi_unseen_lookups_p ());
}

/* Whether TARGET, in PIECE of the hardened MODULE, may be called as TYPE.  */
static bool
valid_in_piece_p (const struct ccfi_module *module,
		  const struct ccfi_piece *piece, uintptr_t target,
		  uint32_t type)
{
  /* Relocations also take labels.  Only an asm can name such a place.  */
  if (target != piece->start)
    return ccfi_names_p (module, target);
  return (takes_address_p (module, (void *)target)
	  && type_fits_p (module, piece, type))
	 || open_to_stock_code_p (module, piece);
}

/* Whether TARGET, in the hardened MODULE, may be called as TYPE.  */
static bool
valid_in_hardened_p (const struct ccfi_module *module, uintptr_t target,
		     uint32_t type)
{
  struct ccfi_piece piece = ccfi_piece_at (module, target);
  if (piece.start)
    return valid_in_piece_p (module, &piece, target, type);
  if (takes_address_p (module, (void *)target))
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
	 || ccfi_indexed_stub_p (module, target)
	 || ccfi_linked_reference_p (module, target, true)
	 || imported_p (target);
}

/* Whether TARGET, in a stock MODULE with no unwind entry for it, may start a
   function.  One that came late could be closed during a search, and a
   position-dependent one has no relocations.  */
static bool
unlisted_entry_p (const struct ccfi_module *module, uintptr_t target)
{
  return !module->permanent || !module->bias
	 || ccfi_relocates_p (module, target)
	 || ccfi_indexed_stub_p (module, target)
	 || ccfi_linked_reference_p (module, target, true);
}

static bool
valid_in_stock_p (const struct ccfi_module *module, uintptr_t target)
{
  if (ccfi_names_p (module, target))
    return ccfi_writer_p (module) || imported_p (target)
	   || ccfi_unseen_lookups_p ();
  uintptr_t entry = ccfi_unwound_at (module, target).start;
  if (entry && entry != target)
    return false;
  return (ccfi_writer_p (module)
	  && (entry || unlisted_entry_p (module, target)))
	 || imported_p (target);
}

/* Whether TARGET, in an executable page of MODULE, may be called as TYPE.  */
static bool
valid_target_p (const struct ccfi_module *module, uintptr_t target,
		uint32_t type)
{
  if (ccfi_signal_entry_p (target))
    return true;
  if (ccfi_runtime_code_p (target, module->role == CCFI_MODULE_RUNTIME)
      || !(ccfi_module_rights (module, target) & PF_X))
    return false;
  if (module->role == CCFI_MODULE_HARDENED)
    return valid_in_hardened_p (module, target, type);
  if (module->role == CCFI_MODULE_BASE)
    return valid_in_base_p (module, target);
  return valid_in_stock_p (module, target);
}

bool
ccfi_harmless_p (uintptr_t value)
{
  struct ccfi_module module;
  return ccfi_sentinel_p (value) || ccfi_refusal_p (value)
	 || (ccfi_module_find (value, &module)
	     && !(ccfi_module_page_rights (&module, value) & PF_X));
}

struct call
{
  uintptr_t value;
  uint32_t type;
};

/* Only a verdict on a module's code is kept: other memory may change its
   rights.  */
__attribute__ ((noinline)) static bool
examine (uintptr_t data)
{
  const struct call call = *(const struct call *)data;
  if (!ccfi_checking_p () || ccfi_refusal_p (call.value))
    return true;
  bool valid = ccfi_known_p (ccfi_fact (CCFI_CLAIM_ALLOWED, call.value, 0));
  struct ccfi_module module;
  for (int attempts = 2; attempts && !valid; attempts--)
    {
      /* Code anywhere else was generated at run time.  */
      if (!ccfi_module_find (call.value, &module)
	  || !(ccfi_module_page_rights (&module, call.value) & PF_X))
	return true;
      valid = valid_target_p (&module, call.value, call.type);
      if (!valid && !ccfi_late_replaced_p (&module))
	break;
    }
  if (valid)
    ccfi_learn (ccfi_fact (CCFI_CLAIM_CALLABLE, call.value, call.type));
  return valid;
}

static uint64_t *
place_in_cache (uintptr_t value, uint32_t type)
{
  return &ccfi_tables ()->callable_tags[ccfi_function_index (
      value ^ type, CCFI_CALLABLE_TAG_BITS)];
}

bool
ccfi_cached_callable_p (uintptr_t value, uint32_t type)
{
  uint64_t tag = ccfi_tag_read (place_in_cache (value, type));
  return tag
	 && ccfi_signed_p (ccfi_fact (CCFI_CLAIM_CALLABLE, value, type), tag);
}

/* Whether VALUE is known to be callable as TYPE.  */
static bool
known_callable_p (uintptr_t value, uint32_t type)
{
  if (ccfi_cached_callable_p (value, type))
    return true;
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_CALLABLE, value, type);
  if (!ccfi_known_p (fact))
    return false;
  ccfi_tag_write (place_in_cache (value, type), ccfi_sign (fact, 0));
  return true;
}

bool
ccfi_callable_p (uintptr_t value, uint32_t type)
{
  return ccfi_sentinel_p (value) || known_callable_p (value, type)
	 || (!ccfi_in_vault_p (value)
	     && ccfi_test_with_room (
		 examine, (uintptr_t)&(struct call){ value, type }));
}

ccfi_code
ccfi_callable_slowly (uintptr_t caller, ccfi_code value, uint32_t type)
{
  value = (ccfi_code)ccfi_defined ((uintptr_t)value);
  bool refused = ccfi_refusal_p ((uintptr_t)value);
  if (likely (!refused && ccfi_callable_p ((uintptr_t)value, type)))
    return value;
  struct ccfi_violation violation = { .domain = CCFI_DOMAIN_LOOSE,
				      .value = (uintptr_t)value,
				      .caller = caller,
				      .access = type };
  return refused ? ccfi_refuse_again (violation) : ccfi_refuse (&violation);
}

ccfi_code
ccfi_check_callable (ccfi_code value)
{
  return ccfi_callable_slowly (CCFI_CALLER (), value, CCFI_ANY_TYPE);
}

void
ccfi_check_goto (uintptr_t target, uintptr_t caller)
{
  struct ccfi_module module;
  if (ccfi_checking_p ()
      && (ccfi_in_vault_p (target)
	  || (ccfi_module_find (target, &module)
	      && ccfi_module_page_rights (&module, target) & PF_X)))
    ccfi_report (&(struct ccfi_violation){
	.jump = CCFI_GOTO, .value = target, .caller = caller });
}

void
ccfi_allow (uintptr_t function)
{
  /* Before start-up, only such a key can sign.  */
  if (ccfi_checking_p () ? !ccfi_harmless_p (function) : CCFI_KEY_IN_REGISTERS)
    ccfi_learn (ccfi_fact (CCFI_CLAIM_ALLOWED, function, 0));
}

void
__ccfi_allow (ccfi_code symbol)
{
  struct ccfi_module module;
  ccfi_allow ((uintptr_t)symbol);
  if (ccfi_checking_p () && ccfi_module_find ((uintptr_t)symbol, &module))
    ccfi_note_looked_up (&module);
}

void
__ccfi_allow_from (ccfi_code function, ccfi_code symbol)
{
  if (ccfi_lookup_function_p ((uintptr_t)function))
    __ccfi_allow (symbol);
}
