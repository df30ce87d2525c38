/* The program's own SIGABRT handler must not resume it after a violation.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
#include <signal.h>
static void
carry_on (int sig)
{
  (void)sig;
  DIVERTED ();
}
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
  signal (SIGABRT, carry_on);
  return victim (1) != 2;
}
