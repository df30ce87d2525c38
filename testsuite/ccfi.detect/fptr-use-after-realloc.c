/* The place that realloc has left holds no valid callback.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static void
arm (struct ops *o)
{
  o->run = unwanted;
}
int
main (void)
{
  struct ops *o = malloc (sizeof *o), *stale = HIDE (o);
  fill (o);
  arm (o);
  CHECK (HIDE ((char *)malloc (1)) && realloc (o, 1 << 16) != stale);
  return stale->run (1);
}
