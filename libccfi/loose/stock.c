/* Could stock code, which signs nothing, have written this slot?
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/stock.h"

#include "libccfi/loose/vtables.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/functions.h"
#include "libccfi/modules/origin.h"
#include "libccfi/support/line.h"
#include "libccfi/tags/facts.h"

#include <string.h>

static bool
base_defines_p (const struct ccfi_module *module, void *name)
{
  return module->role == CCFI_MODULE_BASE && ccfi_defines_p (module, name);
}

static bool
same_name_p (const char *name, void *other)
{
  return strcmp (name, other) == 0;
}

/* A program also exports its overrides of malloc and its copies of libraries'
   variables; only for those has it a relocation of its own.  To use either is
   not to know the program's types.  */
static bool
exported_by_p (const char *name, void *data)
{
  const struct ccfi_module *module = data;
  return ccfi_defines_p (module, name)
	 && !ccfi_module_any (base_defines_p, (void *)name)
	 && (*module->path
	     || !ccfi_import_any (module, same_name_p, (void *)name));
}

/* Whether MODULE has stock code that can know the types in the private
   headers of the module OWNER.  */
static bool
stock_user_p (const struct ccfi_module *module, void *data)
{
  const struct ccfi_module *owner = data;
  return ccfi_has_stock_code_p (module)
	 && (module->start == owner->start || !module->permanent
	     || !owner->permanent || ccfi_needs_p (module, owner)
	     || ccfi_import_any (module, exported_by_p, data));
}

struct writer_search
{
  /* Whose private headers the writer must know, or null.  */
  struct ccfi_module *owner;
  const char *path;
};

static bool
writer_p (const struct ccfi_module *module, void *data)
{
  struct writer_search *search = data;
  search->path = *module->path ? module->path : ccfi_program_path ();
  return search->owner ? stock_user_p (module, search->owner)
		       : ccfi_has_stock_code_p (module);
}

const char *
ccfi_stock_writer (enum ccfi_slot_class slot_class, uintptr_t site)
{
  struct ccfi_module owner;
  struct writer_search search
      = { slot_class == CCFI_CLASS_INSTALLED ? NULL : &owner, NULL };
  return (!search.owner || ccfi_module_find (site, &owner))
		 && ccfi_module_any (writer_p, &search)
	     ? search.path
	     : NULL;
}

/* The answer is the same for a whole module, so one per page will do.  */
static uintptr_t
page_of (enum ccfi_slot_class slot_class, uintptr_t site)
{
  return slot_class == CCFI_CLASS_INSTALLED ? 0 : site / CCFI_PAGE_SIZE;
}

bool
ccfi_stock_has_reached_p (enum ccfi_slot_class slot_class, uintptr_t site)
{
  return ccfi_known_p (ccfi_fact (CCFI_CLAIM_STOCK_REACHES,
				  page_of (slot_class, site), slot_class));
}

static bool
stock_reaches_p (enum ccfi_slot_class slot_class, uintptr_t site)
{
  if (ccfi_stock_has_reached_p (slot_class, site))
    return true;
  uintptr_t page = page_of (slot_class, site);
  struct ccfi_block absent = ccfi_fact (
      CCFI_CLAIM_STOCK_ABSENT, page, ccfi_module_generation () ^ slot_class);
  if (ccfi_known_p (absent))
    return false;

  bool found = ccfi_stock_writer (slot_class, site);
  ccfi_learn (found ? ccfi_fact (CCFI_CLAIM_STOCK_REACHES, page, slot_class)
		    : absent);
  return found;
}

bool
ccfi_owned_by_base_p (uintptr_t value)
{
  struct ccfi_module module;
  if (!ccfi_module_find (value, &module))
    return false;
  if ((ccfi_base_function_p (&module, value)
       && !(module.role == CCFI_MODULE_HARDENED
	    && ccfi_linkage_table_p (value)))
      || ccfi_standard_vtable_p (value))
    return true;
  uintptr_t start;
  const char *name = ccfi_symbol_at (&module, value, &start);
  return name && ccfi_module_any (base_defines_p, (void *)name);
}

bool
ccfi_stock_could_write_p (uintptr_t value, enum ccfi_slot_class slot_class,
			  uintptr_t site)
{
  if (slot_class == CCFI_CLASS_PACKAGE)
    return stock_reaches_p (slot_class, site);
  if (slot_class != CCFI_CLASS_INSTALLED)
    return slot_class == CCFI_CLASS_LOOSE;
  if (CCFI_BASE_IS_HARDENED)
    return stock_reaches_p (slot_class, site);

  struct ccfi_block owned = ccfi_fact (CCFI_CLAIM_OWNED_BY_BASE, value, 0);
  if (ccfi_known_p (owned) || stock_reaches_p (slot_class, site))
    return true;
  if (!ccfi_owned_by_base_p (value))
    return false;
  ccfi_learn (owned);
  return true;
}
