/* A genuine return address of the same function, seen at another stack depth.
 */
/* { dg-violation "corrupt return address" } */
#include "case.h"
static volatile uintptr_t seen;
static volatile int visits;
OPAQUE static void
bug (char *slot)
{
  if (seen)
    POKE (slot, seen);
  else
    seen = PEEK (slot);
}
OPAQUE static int
victim (void)
{
  bug (RETURN_SLOT ());
  return 1;
}
OPAQUE static int
deeper (void)
{
  int n = victim ();
  if (visits++)
    DIVERTED ();
  return n;
}
int
main (void)
{
  deeper ();
  return victim () != 1;
}
