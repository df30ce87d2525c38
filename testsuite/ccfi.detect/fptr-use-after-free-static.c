/* A static program's free drops tags too.  */
/* { dg-options "-static" } */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
int
main (void)
{
  struct ops *o = malloc (sizeof *o), *stale = HIDE (o);
  stale->run = unwanted;
  free (HIDE (o));
  return HIDE (stale)->run (1);
}
