/* The top bits of a protected local are covered too.  */
/* { dg-violation "corrupt protected data .* in local index" } */
#include "case.h"
#include <ccfi.h>
int
main (int argc, char **argv)
{
  long index __attribute__ ((ccfi_protected)) = argc + !argv;
  POKE (&index, 1 | (uintptr_t)1 << 63);
  if (index < 0)
    DIVERTED ();
}
