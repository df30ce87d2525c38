/* Where a module's functions lie, according to its unwind table.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/unwind.h"

#include "libccfi/modules/digest.h"

#include <string.h>

/* The .eh_frame_hdr section, in the one encoding that linkers write.  */
struct unwind_index
{
  uint8_t format[4];
  int32_t frames;
  uint32_t count;
  struct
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
  if (!header || header->p_memsz < sizeof empty)
    return &empty;
  const struct unwind_index *index
      = (const void *)(module->bias + header->p_vaddr);
  if (memcmp (index, usual_format, sizeof usual_format) != 0)
    return &empty;
  /* objcopy can remove the entries and leave their index.  */
  uintptr_t frames = (uintptr_t)&index->frames + index->frames;
  return ccfi_module_rights (module, frames) & PF_R ? index : &empty;
}

size_t
ccfi_unwound_count (const struct ccfi_module *module)
{
  return module->digest ? module->digest->unwound.count
			: index_of (module)->count;
}

static struct ccfi_span
function_in (const struct unwind_index *table, size_t index)
{
  uintptr_t start = (uintptr_t)table + table->rows[index].function;
  const struct unwind_entry *entry
      = (const void *)((uintptr_t)table + table->rows[index].entry);
  return (struct ccfi_span){ start, start + entry->function_size };
}

struct ccfi_span
ccfi_unwound (const struct ccfi_module *module, size_t index)
{
  if (!module->digest)
    return function_in (index_of (module), index);
  const struct ccfi_short_span *spans
      = CCFI_DIGEST_PART (module->digest, unwound);
  uintptr_t start = module->start + spans[index].offset;
  return (struct ccfi_span){ start, start + spans[index].size };
}

void
ccfi_copy_unwound (const struct ccfi_module *module,
		   struct ccfi_short_span *spans)
{
  const struct unwind_index *table = index_of (module);
  for (size_t i = 0; i < table->count; i++)
    {
      struct ccfi_span function = function_in (table, i);
      spans[i] = (struct ccfi_short_span){ function.start - module->start,
					   function.end - function.start };
    }
}

/* Return how many functions start at ADDRESS or before.  */
static size_t
rows_up_to (const struct ccfi_module *module, uintptr_t address)
{
  size_t low = 0;
  for (size_t high = ccfi_unwound_count (module); low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (ccfi_unwound (module, middle).start <= address)
	low = middle + 1;
      else
	high = middle;
    }
  return low;
}

struct ccfi_span
ccfi_unwound_at (const struct ccfi_module *module, uintptr_t address)
{
  const struct ccfi_span none = { 0, 0 };
  size_t rows = rows_up_to (module, address);
  struct ccfi_span nearest = rows ? ccfi_unwound (module, rows - 1) : none;
  return address == nearest.start || address < nearest.end ? nearest : none;
}

/* Return the entry of the function that holds ADDRESS, or null.  */
static const struct unwind_entry *
entry_at (const struct ccfi_module *module, uintptr_t address)
{
  size_t row = rows_up_to (module, address);
  if (!row || !ccfi_within_p (ccfi_unwound (module, row - 1), address))
    return NULL;
  const struct unwind_index *table = index_of (module);
  return (const void *)((uintptr_t)table + table->rows[row - 1].entry);
}

bool
ccfi_linked_before_p (const struct ccfi_module *module, uintptr_t first,
		      uintptr_t second)
{
  const struct unwind_entry *a = entry_at (module, first);
  const struct unwind_entry *b = entry_at (module, second);
  return a && b && a < b
	 && (uintptr_t)a - a->common == (uintptr_t)b - b->common;
}

bool
ccfi_unwind_field_p (const struct ccfi_module *module, uintptr_t field)
{
  const struct unwind_index *table = index_of (module);
  uintptr_t entry = field - offsetof (struct unwind_entry, function);
  for (size_t i = 0; i < table->count; i++)
    if ((uintptr_t)table + table->rows[i].entry == entry)
      return true;
  return false;
}
