/* ccfi_loose, and a no_ccfi function beside it, do not admit stray code.  */
/* { dg-violation "function pointer to no valid target" } */
#include "ops.h"
#include <ccfi.h>
static int (*hook) (int) __attribute__ ((ccfi_loose)) = wanted;
static int
call (void)
{
  return hook (1);
}
__attribute__ ((no_ccfi)) int
main (void)
{
  POKE (&hook, STRAY_CODE ());
  return call () != 2;
}
