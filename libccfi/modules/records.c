/* Reading the records in which hardened objects describe themselves.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/records.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/dynamic.h"

#include <string.h>

enum
{
  HEAD_WORDS = 2,
  FRAME_WORDS = 3
};

/* Return the length in words of the block at START, or 0 if there is none that
   ends by LIMIT.  */
static size_t
block_length (const uint32_t *start, const uint32_t *limit)
{
  if (limit - start < FRAME_WORDS || start[0] != CCFI_BLOCK_MAGIC)
    return 0;
  ptrdiff_t length = (ptrdiff_t)(start[1] / sizeof *start);
  return length >= FRAME_WORDS && length <= limit - start
		 && start[length - 1] == start[1]
	     ? length
	     : 0;
}

/* Return the length of the block that ends at END, or 0 if there is none that
   starts at LIMIT or later.  */
static size_t
length_before (const uint32_t *end, const uint32_t *limit)
{
  size_t length = end > limit ? end[-1] / sizeof *end : 0;
  return length <= (size_t)(end - limit)
		 && block_length (end - length, end) == length
	     ? length
	     : 0;
}

/* If BLOCK is a block in MODULE, take it and its neighbours for the records.
 */
static bool
locate_around (struct ccfi_module *module, uintptr_t block)
{
  const Elf64_Phdr *segment = ccfi_module_segment (module, block);
  if (!block || !segment || !(segment->p_flags & PF_R)
      || block % sizeof (uint32_t))
    return false;
  uintptr_t start = module->bias + segment->p_vaddr;
  const uint32_t *low = (const uint32_t *)(start & -sizeof *low);
  const uint32_t *high
      = (const uint32_t *)((start + segment->p_filesz) & -sizeof *high);

  const uint32_t *first = (const uint32_t *)block;
  const uint32_t *end = first;
  for (size_t length; (length = block_length (end, high));)
    end += length;
  if (end == first)
    return false;
  for (size_t length; (length = length_before (first, low));)
    first -= length;
  module->records = first;
  module->records_size = (end - first) * sizeof *first;
  return true;
}

/* Return the address that CONSTRUCTOR passes on, if it is like ours, else 0.
 */
static uintptr_t
block_of (const struct ccfi_module *module, uintptr_t constructor)
{
  static const uint8_t opening[]
      = { 0xf3, 0x0f, 0x1e, 0xfa, 0x48, 0x8d, 0x0d };
  uintptr_t field = constructor + sizeof opening;
  if (ccfi_module_rights (module, constructor) & PF_R
      && ccfi_module_rights (module, field + sizeof (int32_t)) & PF_R
      && memcmp ((const void *)constructor, opening, sizeof opening) == 0)
    return ccfi_relative_target (field) + sizeof (int32_t);
  return 0;
}

void
ccfi_records_locate (struct ccfi_module *module, uintptr_t block)
{
  if (locate_around (module, block))
    return;
  size_t count;
  const uintptr_t *constructors = ccfi_constructors (module, &count);
  for (size_t i = 0; i < count; i++)
    if (locate_around (module, block_of (module, constructors[i])))
      return;
}

bool
ccfi_record_any (const struct ccfi_module *module, ccfi_record_test *test,
		 void *data)
{
  const uint32_t *next = module->records;
  for (size_t left = module->records_size; left;)
    {
      const uint32_t *last = next + next[1] / sizeof *next - 1;
      left -= next[1];
      for (next += HEAD_WORDS; next < last; next += ccfi_record_words (*next))
	if (test ((const struct ccfi_record *)next, data))
	  return true;
      next = last + 1;
    }
  return false;
}

struct edge_walk
{
  ccfi_edges_test *test;
  void *data;
};

static bool
test_edges (const struct ccfi_record *record, void *data)
{
  const struct edge_walk *walk = data;
  return ccfi_record_kind (record) == CCFI_RECORD_EDGES
	 && walk->test ((const struct ccfi_node_record *)record, walk->data);
}

bool
ccfi_edges_any (const struct ccfi_module *module, ccfi_edges_test *test,
		void *data)
{
  if (!module->digest)
    return ccfi_record_any (module, test_edges,
			    &(struct edge_walk){ test, data });
  const uint32_t *words = CCFI_DIGEST_PART (module->digest, edges);
  for (size_t i = 0; i < module->digest->edges.count;
       i += ccfi_record_words (words[i]))
    if (test ((const struct ccfi_node_record *)&words[i], data))
      return true;
  return false;
}

static bool
jumps_to_p (const struct ccfi_record *record, void *routine)
{
  const struct ccfi_code_record *code = (const void *)record;
  return ccfi_record_kind (record) == CCFI_RECORD_CONSTRUCTOR
	 && ccfi_read_word (ccfi_relative_target ((uintptr_t)&code->name))
		== (uintptr_t)routine;
}

bool
ccfi_starts_with_p (const struct ccfi_module *module, uintptr_t routine)
{
  return ccfi_record_any (module, jumps_to_p, (void *)routine);
}
