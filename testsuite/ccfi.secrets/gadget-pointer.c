/* No pointer leads to the code that opens the key, not even a loose one.  */
/* { dg-violation {function pointer to no valid target} } */
#include "secrets.h"

static void (*hook) (void) __attribute__ ((ccfi_loose));

GATE static void
gate (void)
{
  DIVERTED ();
}

int
main (void)
{
  void (*target) (void) = HIDE (gate);
#ifndef UNPROTECTED
  __asm__ ("mov __ccfi_gate@GOTPCREL(%%rip), %0" : "=r"(target));
#endif
  POKE (&hook, target);
  hook ();
  return 0;
}
