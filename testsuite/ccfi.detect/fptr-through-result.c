/* Returning a corrupt structure must not make its callback valid.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static struct ops
make (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return o;
}
int
main (void)
{
  struct ops o = make ();
  return HIDE (&o)->run (1) != 2;
}
