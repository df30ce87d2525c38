// The delete of an over-aligned type drops its tags too.
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"

struct alignas (64) aligned
{
  char padding[64];
  ops o;
};

int
main ()
{
  aligned *a = new aligned, *stale = HIDE (a);
  stale->o.run = unwanted;
  delete HIDE (a);
  return HIDE (stale)->o.run (1);
}
