/* Could someone who signs nothing have put this pointer in this slot?  The
   table in docs/security.md has the same rules.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/stock.h"

#include "libccfi/evidence/exposure.h"
#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/without-ops.h"
#include "libccfi/evidence/writers.h"
#include "libccfi/loose/vtables.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/linkage.h"
#include "libccfi/modules/origin.h"
#include "libccfi/modules/references.h"

struct symbol
{
  uintptr_t address;
  uintptr_t start;
  uint32_t node;
};

static bool
find_symbol (const struct ccfi_module *module, void *data)
{
  struct symbol *symbol = data;
  const char *name = ccfi_symbol_at (module, symbol->address, &symbol->start);
  symbol->node = name ? ccfi_symbol_node (name) : 0;
  return name;
}

/* Whether VALUE, in MODULE, is a function or vtable of the base system's, or
   what a copy relocation or a like-named definition has made of one.  */
static bool
owned_by_base_p (const struct ccfi_module *module, uintptr_t value)
{
  struct symbol symbol = { .address = value };
  return (ccfi_base_function_p (module, value)
	  && !(module->role == CCFI_MODULE_HARDENED
	       && ccfi_linkage_table_p (value)))
	 || ccfi_standard_vtable_p (value)
	 || (ccfi_late_in_place (module, find_symbol, &symbol)
	     && ccfi_base_defines_p (symbol.node));
}

static bool
base_could_write_p (const struct ccfi_unsigned_pointer *pointer)
{
  return !CCFI_BASE_IS_HARDENED
	 && (ccfi_class_of (pointer->access) == CCFI_CLASS_INSTALLED
	     || ccfi_exposed_p (pointer->node, CCFI_EDGE_TYPED));
}

static bool
ask_whether_base_value (const void *value)
{
  struct ccfi_module module;
  return ccfi_module_find ((uintptr_t)value, &module)
	 && owned_by_base_p (&module, (uintptr_t)value);
}

static bool
base_value_p (uintptr_t value)
{
  return value >> CCFI_ADDRESS_BITS == 0
	 && ccfi_answer (ccfi_fact (CCFI_CLAIM_OWNED_BY_BASE, value, 0),
			 CCFI_UNTIL_ANY_CHANGE, ask_whether_base_value,
			 (const void *)value);
}

static bool
base_excused_p (const struct ccfi_unsigned_pointer *pointer)
{
  return ccfi_read_only_p (pointer->value) && base_could_write_p (pointer)
	 && base_value_p (pointer->value);
}

/* Callbacks.  */

/* Whether stock code can come by FUNCTION, a hardened one in MODULE.  */
static bool
within_reach_p (const struct ccfi_module *module,
		const struct ccfi_piece *function, uint32_t type)
{
  return ccfi_handed_over_p (module, function, type)
	 || ccfi_writer_imports_p (function->start)
	 || ccfi_fast_imports_p (function->start)
	 || (ccfi_piece_kind (function) != CCFI_RECORD_LOCAL_FUNCTION
	     && ccfi_unseen_lookups_p ());
}

/* The slot is known to be filled or copied.  */
CCFI_COLD static bool
ask_whether_code_fits (const void *data)
{
  const struct ccfi_unsigned_pointer *pointer = data;
  uint32_t type = pointer->access & CCFI_TYPE_MASK;
  bool filled = ccfi_exposed_p (pointer->node, CCFI_EDGE_FILLS);
  struct ccfi_module module;
  struct ccfi_piece function = { 0 };
  if (!ccfi_module_find (pointer->value, &module))
    return filled || ccfi_stored_in_p (NULL, NULL, type, pointer->node);
  if (!ccfi_signs_nothing_p (&module))
    function = ccfi_piece_at (&module, pointer->value);
  if (!ccfi_hardened_piece_p (&function))
    return filled
	   || ccfi_import_stored_in_p (&module, pointer->value, type,
				       pointer->node);
  if (ccfi_stored_in_p (&module, &function, type, pointer->node))
    return true;
  /* A bare pointer may lead into any record.  */
  return (filled || pointer->access & CCFI_ACCESS_BARE)
	 && within_reach_p (&module, &function, type);
}

/* A plug-in is built with the package's headers, and may be given anything. */
static bool
from_plug_in_p (const struct ccfi_unsigned_pointer *pointer)
{
  struct ccfi_module module;
  return ccfi_class_of (pointer->access) == CCFI_CLASS_PACKAGE
	 && ccfi_module_find (pointer->value, &module)
	 && ccfi_looked_up_p (&module);
}

static bool
callback_excused_p (const struct ccfi_unsigned_pointer *pointer)
{
  if (from_plug_in_p (pointer))
    return true;
  if (!ccfi_exposed_p (pointer->node, CCFI_EDGE_FILLS)
      && !ccfi_exposed_p (pointer->node, CCFI_EDGE_COPIES))
    return false;
  /* The graph does not follow methods.  */
  if (ccfi_domain_of (pointer->access) == CCFI_DOMAIN_METHOD)
    return true;
  /* Leftovers are legion, and all are alike to generated code.  */
  struct ccfi_unsigned_pointer code = *pointer;
  if (!ccfi_read_only_p (code.value))
    code.value = 0;
  return ccfi_answer (ccfi_fact (CCFI_CLAIM_CODE_FITS, code.value,
				 code.node ^ (code.access & CCFI_TYPE_MASK)),
		      CCFI_UNTIL_ANY_CHANGE, ask_whether_code_fits, &code);
}

/* Ops pointers.  A writer may have come by any table.  */

static bool
ops_excused_p (const struct ccfi_unsigned_pointer *pointer)
{
  if (from_plug_in_p (pointer)
      || ccfi_exposed_p (pointer->node, CCFI_EDGE_FILLS)
      || ccfi_exposed_p (pointer->node, CCFI_EDGE_COPIES)
      || ccfi_exposed_without_ops_p (pointer->node))
    return true;
  struct ccfi_module module;
  return ccfi_class_of (pointer->access) != CCFI_CLASS_PRIVATE
	 && ccfi_module_find (pointer->value, &module)
	 && (module.role == CCFI_MODULE_BASE
		 ? base_could_write_p (pointer)
		 : !module.permanent && ccfi_lacks_ops_p (&module));
}

/* Vtable pointers.  */

struct vtable
{
  const struct ccfi_module *module;
  struct symbol symbol;
};

/* Whether an import of ADDRESS gives the vtable, or a VTT that lists it.  */
static bool
gives_vtable_p (uintptr_t address, void *data)
{
  const size_t longest_list = 64;
  const struct vtable *vtable = data;
  if (address >= vtable->symbol.start && address <= vtable->symbol.address)
    return true;
  for (size_t i = 0; i < longest_list; i++, address += sizeof address)
    if (address % sizeof address
	|| (ccfi_module_rights (vtable->module, address) & ~PF_X) != PF_R
	|| !ccfi_module_rights (vtable->module, ccfi_read_word (address)))
      return false;
    else if (ccfi_read_word (address) == vtable->symbol.address)
      return true;
  return false;
}

static bool
imported_vtable_p (const struct ccfi_module *module, void *vptr)
{
  struct vtable vtable = { module, { (uintptr_t)vptr, (uintptr_t)vptr, 0 } };
  find_symbol (module, &vtable.symbol);
  return ccfi_stock_imports_any (gives_vtable_p, &vtable);
}

/* Whether stock code can construct an object with the vtable pointer VPTR.  */
CCFI_COLD static bool
ask_whether_stock_constructs (const void *vptr)
{
  struct ccfi_module module;
  if (!ccfi_module_find ((uintptr_t)vptr, &module)
      || module.role == CCFI_MODULE_RUNTIME)
    return false;
  return ccfi_signs_nothing_p (&module)
	 || (module.role == CCFI_MODULE_HARDENED && ccfi_writer_p (&module))
	 || ccfi_late_in_place (&module, imported_vtable_p, (void *)vptr);
}

static bool
class_copied_p (const char *name, void *data)
{
  (void)data;
  return ccfi_exposed_p (ccfi_node (CCFI_NODE_CLASS, ccfi_name_hash (name)),
			 CCFI_EDGE_CLONES);
}

static bool
ask_whether_class_copied (const void *vptr)
{
  return ccfi_class_name_any ((uintptr_t)vptr, class_copied_p, NULL);
}

static bool
vptr_excused_p (const struct ccfi_unsigned_pointer *pointer)
{
  const void *vptr = (const void *)pointer->value;
  if (!ccfi_constant_p (pointer->value - sizeof vptr))
    return false;
  if ((ccfi_class_of (pointer->access) != CCFI_CLASS_PRIVATE
       || ccfi_exposed_p (pointer->node, CCFI_EDGE_FILLS))
      && ccfi_answer (ccfi_fact (CCFI_CLAIM_CONSTRUCTS, pointer->value, 0),
		      CCFI_UNTIL_ANY_CHANGE, ask_whether_stock_constructs,
		      vptr))
    return true;
  return ccfi_exposed_p (pointer->node, CCFI_EDGE_CLONES)
	 || ccfi_answer (ccfi_fact (CCFI_CLAIM_COPIED, pointer->value, 0),
			 CCFI_UNTIL_ANY_CHANGE, ask_whether_class_copied,
			 vptr);
}

enum ccfi_reason
ccfi_stock_excuse (const struct ccfi_unsigned_pointer *pointer)
{
  if (ccfi_domain_of (pointer->access) == CCFI_DOMAIN_OPS)
    return ops_excused_p (pointer) ? CCFI_STOCK_WRITER : CCFI_NO_REASON;
  if (ccfi_domain_of (pointer->access) == CCFI_DOMAIN_VTABLE
	  ? vptr_excused_p (pointer)
	  : callback_excused_p (pointer))
    return CCFI_STOCK_WRITER;
  return base_excused_p (pointer) ? CCFI_BASE_VALUE : CCFI_NO_REASON;
}

/* Most programs in C++ have only vtable pointers of the base system to excuse.
   To ask about stock code first would read all of their unwind tables.  */
bool
ccfi_has_stock_excuse_p (const struct ccfi_unsigned_pointer *pointer)
{
  if (ccfi_domain_of (pointer->access) == CCFI_DOMAIN_VTABLE)
    return base_excused_p (pointer) || vptr_excused_p (pointer);
  return ccfi_stock_excuse (pointer) != CCFI_NO_REASON;
}

CCFI_COLD const char *
ccfi_likely_writer (const struct ccfi_unsigned_pointer *pointer)
{
  struct ccfi_module module;
  bool ops = ccfi_domain_of (pointer->access) == CCFI_DOMAIN_OPS;
  const uintptr_t clues[] = { pointer->value, pointer->slot };
  for (size_t i = 0; i < ARRAY_LENGTH (clues); i++)
    if (ccfi_module_find (clues[i], &module)
	&& (ccfi_signs_nothing_p (&module)
	    || (ops && ccfi_lacks_ops_p (&module))))
      return ccfi_path_of (&module);
  const char *found = pointer->node ? ccfi_exposed_to (pointer->node) : NULL;
  if (!found && ops)
    found = ccfi_exposed_without_ops_to (pointer->node);
  found = found ? found : ccfi_some_writer (false);
  return found ? found : ccfi_some_import ();
}
