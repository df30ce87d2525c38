/* The program brings a malloc that malloc_usable_size knows nothing of.  */
#include "entry.h"
int
main (void)
{
  struct entry *all = 0, *neighbour = 0;
  for (int i = 0; i < 100; i++)
    {
      all = realloc (all, (i + 1) * sizeof *all);
      all[i] = ENTRY (i);
      free (neighbour);
      *(neighbour = malloc (sizeof *neighbour)) = ENTRY (i + 1);
    }
  all = realloc (all, 4000);
  free (neighbour);
  for (int i = 0; i < 100; i++)
    CHECK_ENTRY (HIDE (all)[i]);
}
