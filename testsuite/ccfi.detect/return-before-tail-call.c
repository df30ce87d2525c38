/* The tail-called function must not sign an address that is already corrupt.
 */
/* { dg-violation "corrupt return address" } */
#include "case.h"
OPAQUE static void
bug (char *slot)
{
  POKE (slot, STRAY_CODE ());
}
OPAQUE static int
next (int n)
{
  return getpid () ? n : 0;
}
OPAQUE static int
victim (int n)
{
  bug (RETURN_SLOT ());
  return next (n + 1);
}
int
main (void)
{
  return victim (1) != 2;
}
