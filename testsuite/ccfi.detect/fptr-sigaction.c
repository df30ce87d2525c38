/* The handler in a struct sigaction is checked before it reaches the kernel.
 */
/* { dg-violation "corrupt function pointer .* in sigaction.sa_handler" } */
#include "case.h"
#include <signal.h>
static void
wanted (int sig)
{
  (void)sig;
}
int
main (void)
{
  struct sigaction action = { .sa_handler = wanted };
  POKE (&action.sa_handler, STRAY_CODE ());
  sigaction (SIGUSR1, &action, 0);
  return raise (SIGUSR1);
}
