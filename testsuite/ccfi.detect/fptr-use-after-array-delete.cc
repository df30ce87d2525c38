// So does a delete that gives no size.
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
