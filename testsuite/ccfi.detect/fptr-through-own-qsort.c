/* The program's own qsort makes no corrupt pointer valid, and leaves no slot
   loose.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
#include "own-qsort.h"
static int
by_name (const void *a, const void *b)
{
  return *(const char *)a - *(const char *)b;
}
int
main (void)
{
  struct ops all[2];
  for (int i = 0; i < 2; i++)
    {
      fill (&all[i]);
      all[i].name[0] = (char)(2 - i);
    }
  POKE (&all[1].run, UNWANTED ());
  qsort (all, 2, sizeof *all, by_name);
  CHECK (HIDE (all)[1].run (1) == 2);
  return HIDE (all)[0].run (1) != 2;
}
