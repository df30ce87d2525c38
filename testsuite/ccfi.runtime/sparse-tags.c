/* A walk that skips pages finds just the tags in its range, as does a drop.  A
   leaf's memory goes back to the kernel once.  */
#include "case.h"
#include "libccfi/tags/pages.h"
#include "libccfi/tags/table.h"
#include "libccfi/wrappers/lifetimes.h"
#include <sys/mman.h>

#define ARENA ((uintptr_t)0x1234 << 32)

enum
{
  COUNT = 300,
  SPREAD_BITS = 28
};

static uintptr_t keys[COUNT];

/* Short distances are as likely as long ones.  */
static size_t
distance (void)
{
  return random () % (1L << random () % SPREAD_BITS) * CCFI_GRANULE;
}

static void
add_granule (uint64_t *place, uintptr_t granule, void *sum)
{
  CHECK (*place == granule);
  *(uintptr_t *)sum += granule;
}

static void
check_walk (uintptr_t start, size_t size)
{
  uintptr_t expected = 0, found = 0;
  for (int i = 0; i < COUNT; i++)
    expected += keys[i] - start < size ? keys[i] : 0;
  ccfi_table_visit (start, size, false, add_granule, &found);
  CHECK (found == expected);
}

static void
check_drop (uintptr_t start, size_t words, size_t tagged)
{
  uint64_t *first = ccfi_table_place (start);
  first[-1] = first[tagged] = first[words] = 1;
  ccfi_drop ((void *)start, words * CCFI_GRANULE);
  CHECK (first[-1] && !first[tagged] && first[words]);
  first[-1] = first[words] = 0;
}

static bool
resident_after_use_p (uintptr_t page, uintptr_t start, size_t size)
{
  uint64_t *leaf = ccfi_table_place (page);
  ccfi_tag_write (leaf, 1);
  ccfi_tag_write (leaf, 0);
  ccfi_discard_leaves (start, size);
  unsigned char resident;
  CHECK (ccfi_table_find (page) == leaf);
  CHECK (!mincore (leaf, CCFI_PAGE_SIZE, &resident));
  return resident & 1;
}

int
main (void)
{
  uintptr_t key = ARENA;
  for (int i = 0; i < COUNT; i++)
    {
      keys[i] = key += distance () + CCFI_GRANULE;
      *ccfi_table_place (key) = key;
    }
  for (int i = 0; i < 20000; i++)
    check_walk (keys[i % COUNT] - distance (), distance ());

  for (size_t words = 1; words < 20; words++)
    for (size_t tagged = 0; tagged < words; tagged++)
      check_drop (ARENA / 4 + 16, words, tagged);

  const uintptr_t page = ARENA / 2;
  CHECK (resident_after_use_p (page, page + CCFI_GRANULE, 1 << 20));
  CHECK (resident_after_use_p (page, page, CCFI_PAGE_SIZE - CCFI_GRANULE));
  CHECK (!resident_after_use_p (page, page - (1 << 20), 2 << 20));
  CHECK (resident_after_use_p (page, page, CCFI_PAGE_SIZE));
}
