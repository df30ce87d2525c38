/* Nor must passing it on in a register.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static int
apply (int (*run) (int), int n)
{
  return run (n);
}
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return apply (o.run, 1) != 2;
}
