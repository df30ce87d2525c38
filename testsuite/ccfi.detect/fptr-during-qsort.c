/* libc's qsort leaves no slot loose while it compares, in a static program
   too.  */
/* { dg-options "-static" } */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
static int
by_result (const void *a, const void *b)
{
  return ((const struct ops *)a)->run (1) - ((const struct ops *)b)->run (1);
}
int
main (void)
{
  struct ops all[2];
  fill (&all[0]);
  fill (&all[1]);
  POKE (&all[1].run, UNWANTED ());
  qsort (all, 2, sizeof *all, by_result);
}
