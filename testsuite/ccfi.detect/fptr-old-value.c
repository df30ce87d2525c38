/* The value that a slot held before its last store is put back.  */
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
  struct ops o;
  arm (&o);
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return o.run (1) != 2;
}
