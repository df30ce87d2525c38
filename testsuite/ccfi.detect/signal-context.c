/* A handler that did not ask for its context changes the interrupted rip.  */
/* { dg-violation "corrupt signal handler or context .* in the interrupted rip" } */
#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  POKE (&context->uc_mcontext.gregs[REG_RIP], STRAY_CODE ());
}
int
main (void)
{
  signal (SIGUSR1, (void (*) (int))handler);
  return raise (SIGUSR1);
}
