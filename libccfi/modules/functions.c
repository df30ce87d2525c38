/* Where a module's functions start, and whose they are.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/functions.h"

#include "libccfi/modules/records.h"
#include "libccfi/tags/facts.h"

#include <string.h>

/* The .eh_frame_hdr section, in the one encoding that linkers write.  */
struct unwind_index
{
  uint8_t format[4];
  int32_t frames;
  uint32_t count;
  struct unwind_row
  {
    int32_t function; /* Both are relative to the index.  */
    int32_t entry;
  } rows[];
};

/* An unwind entry with 32-bit addresses, as the assembler writes them.  */
struct unwind_entry
{
  uint32_t length;
  uint32_t common;
  int32_t function;
  uint32_t function_size;
};

static const struct unwind_index *
index_of (const struct ccfi_module *module)
{
  static const uint8_t usual_format[] = { 1, 0x1b, 0x03, 0x3b };
  static const struct unwind_index empty;
  const Elf64_Phdr *header = ccfi_module_header (module, PT_GNU_EH_FRAME);
  if (!header)
    return &empty;
  const void *index = (const void *)(module->bias + header->p_vaddr);
  return memcmp (index, usual_format, sizeof usual_format) ? &empty : index;
}

static uintptr_t
function_of (const struct unwind_index *index, const struct unwind_row *row)
{
  return (uintptr_t)index + row->function;
}

/* Return the row of the function that holds ADDRESS, or null.  */
static const struct unwind_row *
find_row (const struct unwind_index *index, uintptr_t address)
{
  size_t low = 0;
  for (size_t high = index->count; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (function_of (index, &index->rows[middle]) <= address)
	low = middle + 1;
      else
	high = middle;
    }
  if (low == 0)
    return NULL;

  const struct unwind_row *row = &index->rows[low - 1];
  const struct unwind_entry *entry
      = (const struct unwind_entry *)((uintptr_t)index + row->entry);
  size_t offset = address - function_of (index, row);
  return offset == 0 || offset < entry->function_size ? row : NULL;
}

enum ccfi_position
ccfi_position_of (const struct ccfi_module *module, uintptr_t address)
{
  const struct unwind_index *index = index_of (module);
  const struct unwind_row *row = find_row (index, address);
  if (!row)
    return CCFI_NO_UNWIND_ENTRY;
  return function_of (index, row) == address ? CCFI_FUNCTION_ENTRY
					     : CCFI_INSIDE_FUNCTION;
}

struct naming
{
  uintptr_t function;
  const char *name;
};

static bool
names_function_p (const struct ccfi_record *record, void *data)
{
  struct naming *naming = data;
  if (ccfi_record_kind (record) >= CCFI_RECORD_ADDRESS_TAKEN
      || ccfi_record_target (record) != naming->function)
    return false;
  const int32_t *name = &((const struct ccfi_function_record *)record)->name;
  naming->name = (const char *)name + *name;
  return true;
}

const char *
ccfi_function_name (const struct ccfi_module *module, uintptr_t address)
{
  const struct unwind_index *index = index_of (module);
  const struct unwind_row *row = find_row (index, address);
  struct naming naming = { row ? function_of (index, row) : address, NULL };
  ccfi_record_any (module, names_function_p, &naming);
  return naming.name;
}

struct definition
{
  uintptr_t function;
  uint32_t type;
};

static bool
defines_p (const struct ccfi_record *record, void *data)
{
  const struct definition *definition = data;
  return ccfi_record_kind (record) < CCFI_RECORD_ADDRESS_TAKEN
	 && ccfi_record_target (record) == definition->function
	 && (record->kind >> CCFI_RECORD_TYPE_SHIFT & CCFI_TYPE_MASK)
		== definition->type;
}

bool
ccfi_function_has_type_p (uintptr_t address, uint32_t type)
{
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_FUNCTION_TYPE, address, type);
  if (ccfi_known_p (fact))
    return true;
  struct ccfi_module module;
  if (!ccfi_module_find (address, &module)
      || !ccfi_record_any (&module, defines_p,
			   &(struct definition){ address, type }))
    return false;
  ccfi_learn (fact);
  return true;
}

/* Unwind entries from the one returned on belong to the base system.  */
static int32_t
first_base_entry (const struct ccfi_module *module)
{
  const struct unwind_row *row
      = find_row (index_of (module), ccfi_boundary_of (module));
  return row ? row->entry : INT32_MAX;
}

bool
ccfi_base_function_p (const struct ccfi_module *module, uintptr_t address)
{
  if (module->role != CCFI_MODULE_HARDENED)
    return module->role != CCFI_MODULE_STOCK;
  const struct unwind_row *row = find_row (index_of (module), address);
  return row && row->entry >= first_base_entry (module);
}

/* Whether CODE starts a PLT: a push or jump through the GOT, perhaps after
   endbr64, a bnd prefix or the index of an entry.  */
static bool
linkage_table_p (const uint8_t *code)
{
  static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };
  if (memcmp (code, endbr64, sizeof endbr64) == 0)
    code += sizeof endbr64;
  if (code[0] == 0xf2)
    code++;
  return code[0] == 0xff && (code[1] == 0x25 || code[1] == 0x35);
}

/* Whether FUNCTION comes from crt1.o, which has the entry point and, in a
   position-dependent program, a stub that only returns.  */
static bool
start_file_function_p (const struct ccfi_module *module, uintptr_t function)
{
  const Elf64_Ehdr *file = (const Elf64_Ehdr *)module->start;
  return function == module->bias + file->e_entry
	 || *(const uint8_t *)function == 0xc3;
}

struct tally
{
  const struct ccfi_module *module;
  const struct unwind_index *index;
  int32_t first_base_entry;
  size_t hardened;
};

/* Whether ROW is a function of the user's, hardened or not.  */
static bool
own_function_p (const struct tally *tally, const struct unwind_row *row)
{
  uintptr_t function = function_of (tally->index, row);
  return row->entry < tally->first_base_entry
	 && !start_file_function_p (tally->module, function)
	 && !linkage_table_p ((const uint8_t *)function);
}

static bool
count_hardened (const struct ccfi_record *record, void *data)
{
  struct tally *tally = data;
  if (ccfi_record_kind (record) < CCFI_RECORD_ADDRESS_TAKEN)
    {
      uintptr_t function = ccfi_record_target (record);
      const struct unwind_row *row = find_row (tally->index, function);
      if (row && function_of (tally->index, row) == function
	  && own_function_p (tally, row))
	tally->hardened++;
    }
  return false;
}

bool
ccfi_has_stock_code_p (const struct ccfi_module *module)
{
  if (module->role != CCFI_MODULE_HARDENED)
    return module->role == CCFI_MODULE_STOCK;

  struct tally tally
      = { module, index_of (module), first_base_entry (module), 0 };
  ccfi_record_any (module, count_hardened, &tally);
  size_t all = 0;
  for (size_t i = 0; i < tally.index->count; i++)
    all += own_function_p (&tally, &tally.index->rows[i]);
  return all > tally.hardened;
}
