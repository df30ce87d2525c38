/* The path that leaves before any call is protected too.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
OPAQUE static int
victim (int n)
{
  if (n == 1)
    {
      POKE (RETURN_SLOT (), STRAY_CODE ());
      return 0;
    }
  return getpid () + getppid ();
}
int
main (void)
{
  return victim (1);
}
