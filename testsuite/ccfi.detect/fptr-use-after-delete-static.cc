// A static libstdc++'s delete drops tags too, also the form that cannot throw.
// Only for abi=sysv.
/* { dg-violation "corrupt function pointer" } */
/* { dg-options "-static" } */
#include "ops.h"
#include <new>
int
main ()
{
  ops *o = new ops, *stale = HIDE (o);
  stale->run = unwanted;
  operator delete (HIDE (o), std::nothrow);
  return HIDE (stale)->run (1);
}
