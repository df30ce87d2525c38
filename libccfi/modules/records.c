/* Reading the notes in which hardened objects describe themselves.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/records.h"

#include <string.h>

typedef bool note_test (const char *contents, size_t size, void *data);

static size_t
padded (size_t size, size_t alignment)
{
  return (size + alignment - 1) & -alignment;
}

/* Whether TEST holds for one of our notes of TYPE in MODULE.  */
static bool
note_any (const struct ccfi_module *module, uint32_t type, note_test *test,
	  void *data)
{
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *segment = &module->headers[i];
      if (segment->p_type != PT_NOTE || segment->p_align > 4)
	continue;
      const char *next = (const char *)(module->bias + segment->p_vaddr);
      const char *end = next + segment->p_memsz;
      while (next + sizeof (Elf64_Nhdr) <= end)
	{
	  const Elf64_Nhdr *note = (const Elf64_Nhdr *)next;
	  const char *owner = (const char *)(note + 1);
	  const char *contents = owner + padded (note->n_namesz, 4);
	  next = contents + padded (note->n_descsz, 4);
	  if (next <= end && note->n_type == type
	      && note->n_namesz == sizeof CCFI_NOTE_OWNER
	      && memcmp (owner, CCFI_NOTE_OWNER, sizeof CCFI_NOTE_OWNER) == 0
	      && test (contents, note->n_descsz, data))
	    return true;
	}
    }
  return false;
}

static bool
unit_signs_pointers_p (const char *contents, size_t size, void *data)
{
  (void)size;
  (void)data;
  const struct ccfi_unit *unit = (const struct ccfi_unit *)contents;
  return unit->protections & (CCFI_PROTECT_FPTR | CCFI_PROTECT_VPTR);
}

bool
ccfi_signs_pointers_p (const struct ccfi_module *module)
{
  return note_any (module, CCFI_NOTE_UNIT, unit_signs_pointers_p, NULL);
}

static bool
read_boundary (const char *contents, size_t size, void *boundary)
{
  (void)size;
  *(uintptr_t *)boundary = (uintptr_t)contents + *(const int32_t *)contents;
  return true;
}

uintptr_t
ccfi_boundary_of (const struct ccfi_module *module)
{
  uintptr_t boundary = 0;
  note_any (module, CCFI_NOTE_BOUNDARY, read_boundary, &boundary);
  return boundary;
}

struct search
{
  ccfi_record_test *test;
  void *data;
};

static size_t
size_of (const struct ccfi_record *record)
{
  if (ccfi_record_kind (record) < CCFI_RECORD_ADDRESS_TAKEN)
    return sizeof (struct ccfi_function_record);
  if (ccfi_record_kind (record) == CCFI_RECORD_ADDRESS_TAKEN)
    return sizeof (struct ccfi_record);
  return sizeof (struct ccfi_slots_record);
}

static bool
test_records (const char *contents, size_t size, void *data)
{
  const struct search *search = data;
  for (const char *end = contents + size; contents < end;)
    {
      const struct ccfi_record *record = (const struct ccfi_record *)contents;
      if (search->test (record, search->data))
	return true;
      contents += size_of (record);
    }
  return false;
}

bool
ccfi_record_any (const struct ccfi_module *module, ccfi_record_test *test,
		 void *data)
{
  return module->has_records
	 && note_any (module, CCFI_NOTE_RECORDS, test_records,
		      &(struct search){ test, data });
}
