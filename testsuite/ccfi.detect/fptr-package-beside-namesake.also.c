#include "ops.h"
int
digest (int n)
{
  return n + 1;
}
int
prepare (struct ops *o)
{
  fill (o);
  return 0;
}
