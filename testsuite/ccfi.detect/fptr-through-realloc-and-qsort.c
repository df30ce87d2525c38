/* Nor must the library routines whose moves are followed.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
static int
by_name (const void *a, const void *b)
{
  return *(const char *)a - *(const char *)b;
}
int
main (void)
{
  struct ops *all = malloc (2 * sizeof *all);
  for (int i = 0; i < 2; i++)
    {
      fill (&all[i]);
      all[i].name[0] = (char)(2 - i);
    }
  POKE (&all[1].run, UNWANTED ());
  all = realloc (all, 1 << 20);
  qsort (all, 2, sizeof *all, by_name);
  CHECK (all[1].run (1) == 2);
  return all[0].run (1) != 2;
}
