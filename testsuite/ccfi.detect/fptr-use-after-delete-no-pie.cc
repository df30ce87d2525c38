// So does a delete with no size in a position-dependent program.
// Only for abi=sysv.
/* { dg-options "-fno-pie -no-pie" } */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
int
main ()
{
  ops *o = new ops[2], *stale = HIDE (o);
  stale->run = unwanted;
  delete[] HIDE (o);
  return HIDE (stale)->run (1);
}
