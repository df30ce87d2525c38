/* A walk that skips pages finds just the tags in its range, as does a drop.  A
   page parks its leaf once, and a block of two goes back to the kernel.  */
#include "case.h"
#include "libccfi/tags/pages.h"
#include "libccfi/tags/walk.h"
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
  uint64_t *before = ccfi_table_place (start - CCFI_GRANULE);
  uint64_t *inside = ccfi_table_place (start + tagged * CCFI_GRANULE);
  uint64_t *after = ccfi_table_place (start + words * CCFI_GRANULE);
  *before = *inside = *after = 1;
  ccfi_drop ((void *)start, words * CCFI_GRANULE);
  CHECK (*before && !*inside && *after);
  *before = *after = 0;
}

static bool
resident_p (const uint64_t *place)
{
  unsigned char resident;
  CHECK (!mincore ((void *)((uintptr_t)place & -CCFI_PAGE_SIZE),
		   CCFI_PAGE_SIZE, &resident));
  return resident & 1;
}

/* Return the first of two pages whose new leaves share a block.  */
static uintptr_t
fresh_pair (uintptr_t page)
{
  while ((uintptr_t)ccfi_table_place (page) % CCFI_PAGE_SIZE)
    page += CCFI_PAGE_SIZE;
  CHECK ((char *)ccfi_table_place (page + CCFI_PAGE_SIZE)
	 == (char *)ccfi_table_place (page) + CCFI_LANE_SIZE);
  return page;
}

static void
check_discards (uintptr_t page, bool used_again)
{
  uintptr_t other = page + CCFI_PAGE_SIZE;
  uint64_t *place = ccfi_table_place (page);
  *ccfi_table_place (other) = 1;
  ccfi_discard_leaves (page + CCFI_GRANULE, CCFI_PAGE_SIZE);
  ccfi_discard_leaves (page, CCFI_PAGE_SIZE - CCFI_GRANULE);
  CHECK (ccfi_table_find (page) == place);

  ccfi_discard_leaves (page, CCFI_PAGE_SIZE);
  CHECK (!ccfi_table_find (page) && ccfi_table_get (other) == 1);
  if (used_again)
    *ccfi_table_place (page) += 2;

  ccfi_drop ((void *)other, CCFI_GRANULE);
  CHECK (resident_p (place));
  ccfi_discard_leaves (page, 2 << 20);
  CHECK (resident_p (place) == used_again);
  CHECK (ccfi_table_place (page) == place && *place == (used_again ? 2 : 0));
  CHECK (!*ccfi_table_place (other));
  const struct ccfi_front_entry *entry
      = &ccfi_tables ()->front[page / CCFI_PAGE_SIZE % (1 << CCFI_FRONT_BITS)];
  CHECK (entry->owner == page + CCFI_FRONT_BIAS && entry->leaf == place);
}

/* The pages' first tags are in either lane, and so their blocks interleave.
   Only a long row is discarded so far from the latest leaves.  */
static void
check_long_rows (uintptr_t start)
{
  static uint64_t *places[1000];
  const size_t size = ARRAY_LENGTH (places) * CCFI_PAGE_SIZE;
  for (size_t i = 0; i < ARRAY_LENGTH (places); i++)
    places[i] = ccfi_table_place (start + i * CCFI_PAGE_SIZE
				  + random () % 2 * CCFI_GRANULE);
  for (size_t i = 0; i < ARRAY_LENGTH (places); i++)
    *places[i] = 1;
  for (size_t i = 0; i < 10000; i++)
    ccfi_table_place (start + size + i * CCFI_PAGE_SIZE);
  ccfi_drop ((void *)start, size);
  ccfi_discard_leaves (start, size);
  size_t left = 0;
  for (size_t i = 0; i < ARRAY_LENGTH (places); i++)
    left += resident_p (places[i]);
  CHECK (left < 50);
}

int
main (void)
{
  /* First, while the front has room.  */
  check_discards (fresh_pair (ARENA / 2), false);
  check_discards (fresh_pair (ARENA / 2 + (4 << 20)), true);
  check_long_rows (ARENA / 16);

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
      for (size_t back = 0; back < 24; back++)
	check_drop (ARENA / 4 - back * CCFI_GRANULE, words, tagged);
  for (size_t tagged = 0; tagged < 5000; tagged += 37)
    check_drop (ARENA / 8 + CCFI_GRANULE, 5000, tagged);
}
