/* The kernel enters handlers with cleared vector registers; the MAC must still
 * hold.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
#include <signal.h>
OPAQUE static void
bug (char *slot)
{
  POKE (slot, STRAY_CODE ());
}
OPAQUE static void
victim (int sig)
{
  (void)sig;
  bug (RETURN_SLOT ());
  getpid ();
}
int
main (void)
{
  signal (SIGUSR1, victim);
  return raise (SIGUSR1);
}
