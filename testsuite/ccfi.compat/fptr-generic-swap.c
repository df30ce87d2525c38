/* A swap of unknown type through a word and through a buffer, and overlapping
   moves in both directions.  */
#include "entry.h"
OPAQUE static void
swap_words (char *a, char *b, size_t size)
{
  for (size_t i = 0; i < size; i += 8)
    {
      uint64_t word;
      memcpy (&word, a + i, 8);
      memcpy (a + i, b + i, 8);
      memcpy (b + i, &word, 8);
    }
}
OPAQUE static void
swap_unaligned (void *a, void *b, size_t size)
{
  char buffer[64];
  bcopy (a, buffer + 3, size);
  memcpy (a, b, size);
  memcpy (b, buffer + 3, size);
}
int
main (void)
{
  static struct entry all[600];
  for (int i = 0; i < 600; i++)
    all[i] = ENTRY (i);
  swap_words ((char *)&all[0], (char *)&all[1], sizeof *all);
  swap_unaligned (&all[2], &all[3], sizeof *all);
  CHECK (all[0].key == 1 && all[2].key == 3);
  memmove (all + 1, all, 599 * sizeof *all);
  memmove (all, all + 4, 596 * sizeof *all);
  for (int i = 0; i < 600; i++)
    CHECK_ENTRY (HIDE (all)[i]);
  return 0;
}
