/* ms_abi functions have sequences of their own.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
OPAQUE static void
bug (char *slot)
{
  POKE (slot, STRAY_CODE ());
}
OPAQUE __attribute__ ((ms_abi)) static int
victim (int n)
{
  bug ((char *)__builtin_dwarf_cfa () - 8);
  return n + 1;
}
int
main (void)
{
  return victim (1) != 2;
}
