/* A callback in a local structure.  */
/* { dg-violation "corrupt function pointer 0x.* in ops.run at 0x.*, checked at" } */
#include "ops.h"
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return o.run (1) != 2;
}
