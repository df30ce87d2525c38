/* Searching a module for addresses that the linker has worked out.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/search.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/functions.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/origin.h"
#include "libccfi/modules/references.h"

struct search
{
  const struct ccfi_module *module;
  const struct ccfi_own_code *own;
  uintptr_t target;
  bool in_hardened;
};

typedef bool span_test (const struct search *search, struct ccfi_span span);

/* Whether TEST holds for a read-only part of the module that has RIGHTS.  */
static bool
span_any (const struct search *search, unsigned rights, span_test *test)
{
  const struct ccfi_module *module = search->module;
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      uintptr_t start = module->bias + header->p_vaddr;
      struct ccfi_span span = { start, start + header->p_filesz };
      bool read_only
	  = header->p_type == PT_GNU_RELRO
	    || (header->p_type == PT_LOAD && !(header->p_flags & PF_W));
      if (!read_only || (header->p_flags & rights) != rights)
	continue;
      /* In a static program that lies among the code, and cannot be read.  */
      if (ccfi_within_p (span, (uintptr_t)CCFI_KEY_PAGE))
	{
	  if (test (search,
		    (struct ccfi_span){ start, (uintptr_t)CCFI_KEY_PAGE }))
	    return true;
	  span.start = (uintptr_t)CCFI_KEY_PAGE + CCFI_PAGE_SIZE;
	}
      if (test (search, span))
	return true;
    }
  return false;
}

/* Whether the 32 bits at FIELD give TARGET as the operand of a lea or, in a
   position-dependent program, as an immediate.  */
static bool
operand_p (const struct ccfi_module *module, uintptr_t field, uintptr_t target)
{
  const uint8_t *code = (const uint8_t *)field;
  uintptr_t operand = ccfi_relative_target (field) - field;
  if (!module->bias && operand == target)
    return true;
  return field + sizeof (int32_t) + operand == target && code[-2] == 0x8d
	 && (code[-1] & 0xc7) == 0x05;
}

/* Whether the word at FIELD is in no table of the program's: it is in a
   function, a record, an unwind entry, an exception table, or a segment of its
   own such as SFrame's.  */
static bool
outside_tables_p (const struct search *search, uintptr_t field)
{
  const struct ccfi_module *module = search->module;
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      if (header->p_type != PT_LOAD && header->p_type != PT_GNU_RELRO
	  && field - (module->bias + header->p_vaddr) < header->p_filesz)
	return true;
    }
  return field - (uintptr_t)module->records < module->records_size
	 || ccfi_unwound_at (module, field).start
	 || ccfi_piece_at (module, field).start
	 || ccfi_in_unwind_entry_p (module, field)
	 || ccfi_in_exception_table_p (module, field);
}

static bool
counts_p (const struct search *search, uintptr_t instruction)
{
  struct ccfi_piece piece = ccfi_piece_at (search->module, instruction);
  if (piece.start)
    return search->in_hardened || !ccfi_hardened_piece_p (&piece);
  struct ccfi_span function = ccfi_unwound_at (search->module, instruction);
  if (function.start)
    return ccfi_own_function_p (search->module, search->own, function);
  /* Assembly may have a section of its own.  But gold, for one, puts
     constants in the code's segment too.  */
  return !outside_tables_p (search, instruction);
}

static bool
instruction_names_p (const struct search *search, struct ccfi_span code)
{
  for (uintptr_t field = code.start + 2; field + sizeof (int32_t) <= code.end;
       field++)
    if (operand_p (search->module, field, search->target)
	&& counts_p (search, field))
      return true;
  return false;
}

/* A position-dependent program has no relocations for its constants, and its
   addresses fit in 32 bits.  */
static bool
constant_names_p (const struct search *search, struct ccfi_span data)
{
  const size_t size = sizeof (uint32_t);
  for (uintptr_t word = (data.start + size - 1) & -size;
       !search->module->bias && word + size <= data.end; word += size)
    if (*(const uint32_t *)word == search->target
	&& !outside_tables_p (search, word))
      return true;
  return false;
}

static bool
code_or_constant_names_p (const struct search *search)
{
  return span_any (search, PF_R | PF_X, instruction_names_p)
	 || span_any (search, PF_R, constant_names_p);
}

/* Whether any code or data has ADDRESS, other than as an offset.  */
static bool
address_used_p (const struct search *search, uintptr_t address)
{
  return ccfi_relocated_any (search->module, ccfi_same_address_p,
			     (void *)address)
	 || code_or_constant_names_p (
	     &(struct search){ search->module, search->own, address, true });
}

static bool
function_start_p (const struct ccfi_module *module, uintptr_t address)
{
  return ccfi_module_rights (module, address) & PF_X
	 && (ccfi_unwound_at (module, address).start == address
	     || ccfi_piece_at (module, address).start == address);
}

/* Whether each word from TABLE up to FIELD is the offset of a function from
   TABLE.  Those of a switch lead inside one.  */
static bool
table_of_functions_p (const struct ccfi_module *module, uintptr_t table,
		      uintptr_t field)
{
  for (uintptr_t each = table; each < field; each += sizeof (int32_t))
    if (!function_start_p (module, table + *(const int32_t *)each))
      return false;
  return true;
}

/* The word at FIELD, in DATA, is the target's offset from there.  One may be
   so by chance, so ask for a neighbour like it, or for a use of its address.
 */
static bool
corroborated_p (const struct search *search, struct ccfi_span data,
		uintptr_t field)
{
  const size_t longest_row = 32;
  for (uintptr_t each = field - longest_row; each <= field + longest_row;
       each += sizeof (int32_t))
    if (each != field && each >= data.start
	&& each + sizeof (int32_t) <= data.end
	&& function_start_p (search->module, ccfi_relative_target (each))
	&& !outside_tables_p (search, each))
      return true;
  return address_used_p (search, field);
}

/* Whether a word in DATA gives the target as an offset from itself, or from
   the start of its table.  */
static bool
table_names_p (const struct search *search, struct ccfi_span data)
{
  for (uintptr_t field = (data.start + 3) & -4;
       field + sizeof (int32_t) <= data.end; field += sizeof (int32_t))
    {
      uintptr_t table = search->target - *(const int32_t *)field;
      if (table >= data.start && table <= field
	  && table % sizeof (int32_t) == 0
	  && table_of_functions_p (search->module, table, field)
	  && !outside_tables_p (search, field)
	  && !ccfi_in_loader_tables_p (search->module, field)
	  && (table < field || corroborated_p (search, data, field)))
	return true;
    }
  return false;
}

static bool
anything_names_p (const struct ccfi_module *module, void *search)
{
  (void)module;
  return code_or_constant_names_p (search)
	 || span_any (search, PF_R, table_names_p);
}

static bool
search_in_place (const struct ccfi_module *module, uintptr_t target,
		 bool in_hardened, ccfi_module_test *test)
{
  struct ccfi_own_code own;
  ccfi_own_code_of (module, &own);
  struct search search = { module, &own, target, in_hardened };
  return ccfi_late_in_place (module, test, &search);
}

bool
ccfi_linked_reference_p (const struct ccfi_module *module, uintptr_t target,
			 bool in_hardened)
{
  return search_in_place (module, target, in_hardened, anything_names_p);
}

/* Return the places in GAP, a multiple of SIZE from STUB, that start as it
   does with none between that does not.  */
static struct ccfi_span
row_around (struct ccfi_span gap, uintptr_t stub, size_t size)
{
  const uint8_t opening = *(const uint8_t *)stub;
  struct ccfi_span row = { stub, stub + size };
  while (row.start - size >= gap.start
	 && *(const uint8_t *)(row.start - size) == opening)
    row.start -= size;
  while (row.end < gap.end && *(const uint8_t *)row.end == opening)
    row.end += size;
  return row;
}

/* Shorter rows occur by chance in ordinary code.  */
static bool
row_holds_p (const struct search *search, struct ccfi_span code)
{
  const size_t smallest_stub = 8, largest_stub = 128, fewest_stubs = 4;
  uintptr_t target = search->target;
  /* A PLT is such a row too, and may have no unwind entry.  */
  if (!ccfi_within_p (code, target) || ccfi_linkage_word (target))
    return false;
  struct ccfi_span gap = ccfi_between_unwound (search->module, code, target);
  for (size_t size = smallest_stub; size <= largest_stub && target % size == 0;
       size *= 2)
    {
      struct ccfi_span row = row_around (gap, target, size);
      if (row.end - row.start >= fewest_stubs * size
	  && !ccfi_piece_at (search->module, row.start).start
	  && address_used_p (search, row.start))
	return true;
    }
  return false;
}

static bool
any_row_holds_p (const struct ccfi_module *module, void *search)
{
  (void)module;
  return span_any (search, PF_R | PF_X, row_holds_p);
}

CCFI_COLD bool
ccfi_indexed_stub_p (const struct ccfi_module *module, uintptr_t target)
{
  return search_in_place (module, target, true, any_row_holds_p);
}
