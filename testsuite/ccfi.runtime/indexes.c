/* An index has just the items of its list.  To overwrite one, or to take the
   table of another list, adds none.  */
#include "case.h"
#include "libccfi/modules/index.h"
#include "libccfi/modules/references.h"

enum
{
  COUNT = 1000,
  STRANGER = 7
};

static uintptr_t
item_at (int number)
{
  return 0x10000 + 16 * (uintptr_t)number;
}

static void
enumerate (const struct ccfi_module *module, struct ccfi_indexer *indexer)
{
  (void)module;
  for (int i = 0; i < COUNT; i++)
    ccfi_index_item (indexer, item_at (i), item_at (i));
}

static bool
found_p (const struct ccfi_index *index, uintptr_t key, uintptr_t item)
{
  return ccfi_indexed_any (index, key, ccfi_same_address_p, (void *)item);
}

int
main (void)
{
  const struct ccfi_module module = { .start = 0x10000, .permanent = true };
  const struct ccfi_list list = { CCFI_CLAIM_LISTED_NAMED, enumerate };
  struct ccfi_index index;
  for (int searches = 0; !ccfi_index_find (&module, &list, &index); searches++)
    CHECK (searches < COUNT);

  struct ccfi_index of_other_module = index, of_other_list = index;
  of_other_module.owner += CCFI_PAGE_SIZE;
  of_other_list.claim = CCFI_CLAIM_LISTED_RELOCATED;
  for (int i = 0; i < COUNT; i++)
    {
      uintptr_t item = item_at (i);
      CHECK (found_p (&index, item, item));
      CHECK (!found_p (&index, item + 1, item + 1));
      CHECK (!found_p (&of_other_module, item, item));
      CHECK (!found_p (&of_other_list, item, item));
    }

  uintptr_t *word = (uintptr_t *)index.table;
  while (*word != item_at (COUNT / 2))
    word++;
  *word = STRANGER;
  CHECK (!found_p (&index, item_at (COUNT / 2), STRANGER));
}
