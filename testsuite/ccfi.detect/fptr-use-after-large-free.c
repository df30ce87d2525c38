/* free finds a lone tag far into a large block.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
#include <malloc.h>
int
main (void)
{
  mallopt (M_MMAP_MAX, 0);
  mallopt (M_TRIM_THRESHOLD, 1 << 30);
  struct ops *dangling = NULL;
  for (int round = 0; round < 2; round++)
    {
      struct ops *all = malloc (2000000 * sizeof *all);
      dangling = HIDE (all + 1765432);
      dangling->run = unwanted;
      free (HIDE (all));
    }
  return HIDE (dangling)->run (1);
}
