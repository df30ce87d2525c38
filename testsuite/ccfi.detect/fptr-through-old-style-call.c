/* The refusal reaches a callee that has no prototype.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
/* Only GCC can parse this without a warning.  */
#include "ops.h"
OPAQUE static int apply (run) int (*run) (int);
{
  return run (1);
}
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return apply (o.run) != 2;
}
