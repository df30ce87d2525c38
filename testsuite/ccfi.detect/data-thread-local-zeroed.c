/* Only a thread's first use of its protected data takes a zero on trust.  */
/* { dg-violation "corrupt" } */
#include "case.h"
#include <ccfi.h>
static __thread __attribute__ ((ccfi_protected)) long user;
OPAQUE static void
log_in (void)
{
  user = 1000;
}
int
main (void)
{
  log_in ();
  POKE (&user, 0);
  if (user == 0)
    DIVERTED ();
}
