/* A return address is overwritten while a callee runs.  */
/* { dg-violation "corrupt return address.*checked at .*<victim>" } */
#include "case.h"
OPAQUE static void
bug (char *slot)
{
  POKE (slot, STRAY_CODE ());
}
OPAQUE static int
victim (int n)
{
  bug (RETURN_SLOT ());
  return n + 1;
}
int
main (void)
{
  return victim (1) != 2;
}
