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

/* What such entries share, if their functions can handle exceptions.  */
struct common_entry
{
  uint8_t head[9];
  char augmentation[5];
  uint8_t factors_and_return_column[3];
  uint8_t data_size;
  uint8_t personality[5];
  uint8_t table_format;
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

/* Return how many functions start at ADDRESS or before.  To read only the
   index keeps the pages of the entries out of memory.  */
static size_t
rows_up_to (const struct ccfi_module *module, uintptr_t address)
{
  const struct unwind_index *table = module->digest ? NULL : index_of (module);
  size_t low = 0;
  for (size_t high = ccfi_unwound_count (module); low < high;)
    {
      size_t middle = low + (high - low) / 2;
      uintptr_t start = table ? (uintptr_t)table + table->rows[middle].function
			      : ccfi_unwound (module, middle).start;
      if (start <= address)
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

CCFI_COLD struct ccfi_span
ccfi_between_unwound (const struct ccfi_module *module, struct ccfi_span span,
		      uintptr_t address)
{
  size_t rows = rows_up_to (module, address);
  if (rows && ccfi_unwound (module, rows - 1).end > span.start)
    span.start = ccfi_unwound (module, rows - 1).end;
  if (rows < ccfi_unwound_count (module)
      && ccfi_unwound (module, rows).start < span.end)
    span.end = ccfi_unwound (module, rows).start;
  return span;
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
ccfi_in_unwind_entry_p (const struct ccfi_module *module, uintptr_t field)
{
  const struct unwind_index *table = index_of (module);
  for (size_t i = 0; i < table->count; i++)
    {
      const struct unwind_entry *entry
	  = (const void *)((uintptr_t)table + table->rows[i].entry);
      if (field - (uintptr_t)entry < sizeof entry->length + entry->length)
	return true;
    }
  return false;
}

/* Return the exception table of ENTRY's function, or 0.  */
static uintptr_t
exception_table_of (const struct unwind_entry *entry)
{
  const uint8_t absolute = 0x03, relative = 0x1b;
  const struct common_entry *common
      = (const void *)((uintptr_t)&entry->common - entry->common);
  if (memcmp (common->augmentation, "zPLR", sizeof "zPLR") != 0
      || common->data_size != sizeof common->personality + 2)
    return 0;
  /* After the byte that gives its size.  */
  uintptr_t field = (uintptr_t)(entry + 1) + 1;
  uintptr_t table = ccfi_relative_target (field);
  if (common->table_format == absolute)
    return (uint32_t)(table - field);
  return common->table_format == relative && table != field ? table : 0;
}

/* The first length in its header reaches to the end of its types or, if it has
   none, of its call sites.  */
static uintptr_t
exception_table_end (const uint8_t *table)
{
  const uint8_t omitted = 0xff;
  if (table[0] != omitted)
    return 0;
  const uint8_t *next = table + (table[1] == omitted ? 3 : 2);
  size_t length = 0;
  for (int shift = 0; shift < 32; shift += 7)
    {
      length |= (size_t)(*next & 0x7f) << shift;
      if (*next++ < 0x80)
	return (uintptr_t)next + length;
    }
  return 0;
}

CCFI_COLD bool
ccfi_in_exception_table_p (const struct ccfi_module *module, uintptr_t field)
{
  const struct unwind_index *index = index_of (module);
  for (size_t i = 0; i < index->count; i++)
    {
      uintptr_t table = exception_table_of (
	  (const void *)((uintptr_t)index + index->rows[i].entry));
      if (table && table < field + sizeof (uint32_t)
	  && (ccfi_module_rights (module, table) & PF_R)
	  && field < exception_table_end ((const uint8_t *)table))
	return true;
    }
  return false;
}
