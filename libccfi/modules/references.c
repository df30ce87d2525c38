/* The evidence in a module that a function's address is taken.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/references.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/origin.h"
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

/* A late module is read when it is new.  For the others, what was in writable
   memory then is in ccfi_state.  */
static bool
test_relocation (const struct ccfi_relocation *relocation, void *data)
{
  const struct walk *walk = data;
  return (relocation->certain || !walk->module->sealed)
	 && walk->test (relocation->address, walk->data);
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

bool
ccfi_relocated_any (const struct ccfi_module *module, ccfi_address_test *test,
		    void *data)
{
  if (module->digest)
    return listed_any (CCFI_DIGEST_PART (module->digest, relocated),
		       module->digest->relocated.count, test, data);
  return ccfi_relocation_any (module, test_relocation,
			      &(struct walk){ module, test, data });
}

static bool
lookup_name_p (const char *name, void *data)
{
  (void)data;
  return strcmp (name, "dlsym") == 0 || strcmp (name, "dlvsym") == 0;
}

/* A static program need not contain it for our sake.  */
#pragma weak dlsym

static bool
lookup_function_p (uintptr_t address, void *data)
{
  (void)data;
  return address && address == (uintptr_t)dlsym;
}

/* Stock code does not tell us what dlsym gave it, and nor does a call through
   a pointer.  */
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

struct search
{
  const struct ccfi_module *module;
  uintptr_t target;
  bool in_hardened;
  struct ccfi_own_code own;
};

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

static bool
counts_p (const struct search *search, uintptr_t instruction)
{
  struct ccfi_piece piece = ccfi_piece_at (search->module, instruction);
  if (piece.start)
    return search->in_hardened || !ccfi_hardened_piece_p (&piece);
  /* Assembly may have a section of its own.  */
  return ccfi_own_code_p (&search->own, instruction)
	 || !ccfi_unwound_at (search->module, instruction).start;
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

/* Whether the word at FIELD is in no table of the program's: it is in a
   function, a record, an unwind entry, or a segment of its own such as
   SFrame's.  */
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
	 || ccfi_unwind_field_p (module, field);
}

/* Whether the word at FIELD, in DATA, gives the target as an offset from
   itself, or from the start of a table of offsets to functions.  */
static bool
table_entry_p (const struct search *search, struct ccfi_span data,
	       uintptr_t field)
{
  const int32_t *entry = (const int32_t *)field;
  uintptr_t table = search->target - *entry;
  if (table > field || table < data.start || table % sizeof *entry
      || outside_tables_p (search, field))
    return false;
  /* Those of a switch lead inside a function.  */
  for (const int32_t *each = (const int32_t *)table; each < entry; each++)
    {
      uintptr_t function = table + *each;
      if (!(ccfi_module_rights (search->module, function) & PF_X)
	  || ccfi_piece_at (search->module, function).start != function)
	return false;
    }
  return true;
}

static bool
table_names_p (const struct search *search, struct ccfi_span data)
{
  for (uintptr_t field = (data.start + 3) & -4;
       field + sizeof (int32_t) <= data.end; field += sizeof (int32_t))
    if (table_entry_p (search, data, field))
      return true;
  return false;
}

/* A position-dependent program has no relocations for its constants.  */
static bool
constant_names_p (const struct search *search, struct ccfi_span data)
{
  const size_t size = sizeof search->target;
  for (uintptr_t word = (data.start + size - 1) & -size;
       !search->module->bias && word + size <= data.end; word += size)
    if (ccfi_read_word (word) == search->target
	&& !outside_tables_p (search, word))
      return true;
  return false;
}

static bool
span_names_p (const struct search *search, struct ccfi_span span, bool code)
{
  return constant_names_p (search, span) || table_names_p (search, span)
	 || (code && instruction_names_p (search, span));
}

/* In a static program this lies among the code, and cannot be read.  */
#if CCFI_PINNED
#define KEY_PAGE ccfi_guard_page
#else
#define KEY_PAGE ccfi_vault
#endif
extern char KEY_PAGE[] CCFI_INTERNAL;

bool
ccfi_linked_reference_p (const struct ccfi_module *module, uintptr_t target,
			 bool in_hardened)
{
  struct search search
      = { .module = module, .target = target, .in_hardened = in_hardened };
  ccfi_own_code_of (module, &search.own);
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      uintptr_t start = module->bias + header->p_vaddr;
      struct ccfi_span span = { start, start + header->p_filesz };
      if (header->p_type != PT_GNU_RELRO
	  && (header->p_type != PT_LOAD
	      || (header->p_flags & (PF_R | PF_W)) != PF_R))
	continue;
      struct ccfi_span rest = { span.end, span.end };
      if (ccfi_within_p (span, (uintptr_t)KEY_PAGE))
	{
	  span.end = (uintptr_t)KEY_PAGE;
	  rest.start = span.end + CCFI_PAGE_SIZE;
	}
      if (span_names_p (&search, span, header->p_flags & PF_X)
	  || span_names_p (&search, rest, header->p_flags & PF_X))
	return true;
    }
  return false;
}
