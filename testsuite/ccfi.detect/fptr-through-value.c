/* Nor must passing the whole structure by value.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static int
apply (struct ops o)
{
  return o.run (1);
}
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return apply (o) != 2;
}
