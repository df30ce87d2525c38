/* libc moves the records, and the comparison calls their callbacks meanwhile.
 */
#include "entry.h"
static int
by_key (const void *a, const void *b)
{
  const struct entry *x = a, *y = b;
  CHECK_ENTRY (*x);
  return x->key - y->key;
}
int
main (void)
{
  struct entry all[300];
  for (int i = 0; i < 300; i++)
    all[i] = ENTRY (i * 7 % 300);
  qsort (all, 300, sizeof *all, by_key);
  for (int i = 0; i < 300; i++)
    {
      CHECK (all[i].key == i);
      CHECK_ENTRY (all[i]);
    }
}
