/* What checks need to know of a module that dlclose can unmap.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/digest.h"

#include "libccfi/include/graph.h"
#include "libccfi/modules/linkage.h"
#include "libccfi/modules/records.h"
#include "libccfi/modules/references.h"
#include "libccfi/support/probes.h"

#include <string.h>

struct copy
{
  struct ccfi_buffer *buffer;
  struct ccfi_span whole;
  struct ccfi_span code;
};

static void
append (struct ccfi_buffer *buffer, const void *data, size_t size)
{
  memcpy (ccfi_buffer_extend (buffer, size), data, size);
}

/* Return the part that BUFFER has gained since *START, and move that on.  */
static struct ccfi_digest_part
close_part (const struct ccfi_buffer *buffer, size_t *start, size_t each)
{
  struct ccfi_digest_part part = { *start, (buffer->size - *start) / each };
  *start = buffer->size;
  return part;
}

static bool
copy_piece (const struct ccfi_piece *piece, void *buffer)
{
  append (buffer, piece, sizeof *piece);
  return false;
}

static bool
copy_import (struct ccfi_import import, void *buffer)
{
  append (buffer, &import, sizeof import);
  return false;
}

static bool
copy_name (uint32_t name, void *buffer)
{
  append (buffer, &name, sizeof name);
  return false;
}

static bool
copy_edges (const struct ccfi_node_record *edges, void *buffer)
{
  append (buffer, edges, ccfi_record_words (edges->word) * sizeof edges->word);
  return false;
}

/* Keep ADDRESS if it is another module's, or in this one's code.  */
static bool
copy_address (uintptr_t address, void *data)
{
  const struct copy *copy = data;
  if (!ccfi_within_p (copy->whole, address)
      || ccfi_within_p (copy->code, address))
    *(uintptr_t *)ccfi_buffer_extend (copy->buffer, sizeof address) = address;
  return false;
}

/* Return the least span that has all of MODULE's code.  */
static struct ccfi_span
code_of (const struct ccfi_module *module)
{
  struct ccfi_span code = { 0, 0 };
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      if (header->p_type != PT_LOAD || !(header->p_flags & PF_X))
	continue;
      if (!code.start)
	code.start = module->bias + header->p_vaddr;
      code.end = module->bias + header->p_vaddr + header->p_memsz;
    }
  return code;
}

static struct ccfi_witness
witness_at (const uint32_t *place)
{
  return (struct ccfi_witness){ place, *place };
}

/* Return a word of MODULE's build ID, or failing that of its unwind table.  */
static const uint32_t *
distinctive_word (const struct ccfi_module *module)
{
  static const uint32_t build_id_head[] = { NT_GNU_BUILD_ID, 0x554e47 };
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      const uint32_t *words
	  = (const uint32_t *)(module->bias + header->p_vaddr);
      if (header->p_type == PT_NOTE
	  && ccfi_module_rights (module, (uintptr_t)words) & PF_R)
	for (size_t j = 2; j < header->p_memsz / sizeof *words; j++)
	  if (memcmp (words + j - 2, build_id_head, sizeof build_id_head) == 0)
	    return words + j;
    }
  const Elf64_Phdr *index = ccfi_module_header (module, PT_GNU_EH_FRAME);
  if (!index)
    return (const uint32_t *)module->start;
  return (const uint32_t *)(module->bias + index->p_vaddr + index->p_memsz)
	 - 2;
}

#define DIGEST ((struct ccfi_digest *)buffer->data) /* It moves.  */

static void
copy_parts (struct ccfi_buffer *buffer, const struct ccfi_module *module)
{
  size_t start = buffer->size;
  append (buffer, module->headers, module->header_count * sizeof (Elf64_Phdr));
  DIGEST->headers = close_part (buffer, &start, sizeof (Elf64_Phdr));

  ccfi_piece_any (module, copy_piece, buffer);
  DIGEST->pieces = close_part (buffer, &start, sizeof (struct ccfi_piece));

  size_t count = ccfi_unwound_count (module);
  struct ccfi_short_span *spans
      = ccfi_buffer_extend (buffer, count * sizeof *spans);
  ccfi_copy_unwound (module, spans);
  DIGEST->unwound = close_part (buffer, &start, sizeof *spans);

  struct copy copy
      = { buffer, { module->start, module->end }, code_of (module) };
  ccfi_named_any (module, copy_address, &copy);
  DIGEST->named = close_part (buffer, &start, sizeof (uintptr_t));
  /* Any function of a writer may be called, taken or not.  */
  if (module->role == CCFI_MODULE_STOCK)
    copy.code.end = 0;
  ccfi_relocated_any (module, copy_address, &copy);
  DIGEST->relocated = close_part (buffer, &start, sizeof (uintptr_t));

  ccfi_copy_definitions (module, buffer);
  DIGEST->definitions = close_part (buffer, &start, sizeof (uint32_t));

  ccfi_imported_any (module, copy_import, buffer);
  DIGEST->imports = close_part (buffer, &start, sizeof (struct ccfi_import));
  ccfi_dependency_any (module, copy_name, buffer);
  DIGEST->dependencies = close_part (buffer, &start, sizeof (uint32_t));
  ccfi_edges_any (module, copy_edges, buffer);
  DIGEST->edges = close_part (buffer, &start, sizeof (uint32_t));

  append (buffer, module->path, strlen (module->path) + 1);
  DIGEST->path = close_part (buffer, &start, 1);
}

const struct ccfi_digest *
ccfi_digest_make (struct ccfi_buffer *buffer, const struct ccfi_module *module)
{
  ccfi_buffer_extend (buffer, sizeof (struct ccfi_digest));
  copy_parts (buffer, module);

  struct ccfi_digest *digest = DIGEST;
  const Elf64_Ehdr *file = (const Elf64_Ehdr *)module->start;
  digest->size = buffer->size;
  digest->witnesses[0] = witness_at ((const uint32_t *)file);
  digest->witnesses[1] = witness_at ((const uint32_t *)&file->e_shoff);
  digest->witnesses[2] = witness_at (distinctive_word (module));
  digest->soname = ccfi_symbol_node (ccfi_soname (module));
  digest->stock_code = ccfi_stock_code_of (module);
  /* Each pinned libc has the runtime, and they share their tables.  */
  digest->other_runtime
      = !CCFI_RUNTIME_IN_LIBC && module->role == CCFI_MODULE_HARDENED
	&& !ccfi_starts_with_p (module, ccfi_state.module_start);
  digest->looks_up_unseen = ccfi_looks_up_unseen_p (module);
  digest->module = *module;
  digest->module.headers = CCFI_DIGEST_PART (digest, headers);
  digest->module.path = CCFI_DIGEST_PART (digest, path);
  digest->module.digest = digest;
  ccfi_seal (buffer->data, buffer->capacity);
  return digest;
}

bool
ccfi_digests_equal_p (const struct ccfi_digest *a, const struct ccfi_digest *b)
{
  return memcmp (a, b, offsetof (struct ccfi_digest, module)) == 0
	 && a->module.records == b->module.records
	 && a->module.records_size == b->module.records_size
	 && memcmp (a + 1, b + 1, a->size - sizeof *a) == 0;
}

bool
ccfi_digest_current_p (const struct ccfi_digest *digest)
{
  for (size_t i = 0; i < ARRAY_LENGTH (digest->witnesses); i++)
    if (!ccfi_word_holds_p (digest->witnesses[i].place,
			    digest->witnesses[i].value))
      return false;
  return true;
}
