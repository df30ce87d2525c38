/* The callee is known to leave a register alone, so the caller signs nothing.
 */
/* { dg-violation "corrupt return address" } */
#include "case.h"
__attribute__ ((noinline)) static void
bug (char *slot)
{
  POKE (slot, STRAY_CODE ());
}
OPAQUE static int
victim (void)
{
  bug (RETURN_SLOT ());
  return 1;
}
int
main (void)
{
  return victim () != 1;
}
