/* A callback is used after its memory was freed.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static void
arm (struct ops *o)
{
  o->run = unwanted;
}
OPAQUE static void
drop (void *p)
{
  free (p);
}
int
main (void)
{
  struct ops *o = malloc (sizeof *o);
  fill (o);
  arm (o);
  drop (o);
  return o->run (1);
}
