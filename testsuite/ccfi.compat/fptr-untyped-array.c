/* A generic array in another file grows by realloc and memcpy: the paper's
 * nginx and APR failure.  */
/* { dg-options "-D_FORTIFY_SOURCE=2" } */
#include "entry.h"
void *insert_first (void *items, size_t count, const void *item, size_t size);
int
main (void)
{
  struct entry *all = 0;
  for (int i = 0; i < 500; i++)
    all = insert_first (all, i, &ENTRY (i), sizeof *all);
  all = realloc (all, 1 << 22);
  all = realloc (all, 1 << 26);
  for (int i = 0; i < 500; i++)
    CHECK_ENTRY (all[i]);
}
