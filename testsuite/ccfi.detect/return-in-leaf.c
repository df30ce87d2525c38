/* A function that calls nothing overwrites its own return address.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
OPAQUE static int
victim (int n)
{
  POKE (RETURN_SLOT (), STRAY_CODE ());
  return n + 1;
}
int
main (void)
{
  return victim (1) != 2;
}
