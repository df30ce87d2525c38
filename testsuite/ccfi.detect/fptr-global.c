/* A statically initialised, writable callback is overwritten before its first
 * use.  */
/* { dg-violation "corrupt function pointer .* in hook at" } */
#include "ops.h"
int (*hook) (int) = wanted;
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&hook, UNWANTED ());
  return hook (1) != 2;
}
