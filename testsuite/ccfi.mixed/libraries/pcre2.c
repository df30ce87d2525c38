/* Callouts from the interpreter and from generated code, in copied contexts.
   Needs: libpcre2-8 */
#define PCRE2_CODE_UNIT_WIDTH 8
#include "common.h"
#include "entry.h"
#include <pcre2.h>

struct heap
{
  void *(*allocate) (size_t);
  void (*release) (void *);
  int live;
};

static void *
allocate (size_t size, void *data)
{
  struct heap *heap = data;
  heap->live++;
  return heap->allocate (size);
}

static void
release (void *block, void *data)
{
  struct heap *heap = data;
  heap->live -= block != NULL;
  heap->release (block);
}

static int
callout (pcre2_callout_block *block, void *data)
{
  struct entry *entry = (struct entry *)data + block->callout_number;
  entry->key = entry->run (entry->key);
  return 0;
}

int
main (void)
{
  struct heap heap = { malloc, free, 0 };
  struct entry entries[] = { ENTRY (2), ENTRY (3) };
  pcre2_general_context *general
      = pcre2_general_context_create (allocate, release, &heap);
  pcre2_match_context *first = pcre2_match_context_create (general);
  pcre2_set_callout (first, callout, entries);
  pcre2_match_context *context = pcre2_match_context_copy (first);
  pcre2_match_context_free (first);

  int error;
  size_t where;
  pcre2_code *code
      = pcre2_compile ((PCRE2_SPTR) "a(?C0)b(?C1)", PCRE2_ZERO_TERMINATED, 0,
		       &error, &where, NULL);
  pcre2_match_data *match = pcre2_match_data_create (1, general);
  CHECK (pcre2_match (code, (PCRE2_SPTR) "ab", 2, 0, 0, match, context) == 1);
  /* Where there is no JIT, the interpreter runs again.  */
  pcre2_jit_compile (code, PCRE2_JIT_COMPLETE);
  CHECK (pcre2_match (code, (PCRE2_SPTR) "ab", 2, 0, 0, match, context) == 1);
  CHECK (entries[0].key == 8 && entries[1].key == 27);
  pcre2_match_data_free (match);
  pcre2_code_free (code);
  pcre2_match_context_free (context);
  pcre2_general_context_free (general);
  CHECK (heap.live == 0);
}
