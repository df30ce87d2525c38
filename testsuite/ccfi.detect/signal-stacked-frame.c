/* Two signals arrive together.  The second one's handler changes the frame of
   the first, whose trampoline has not run yet.  */
/* { dg-violation "corrupt signal handler or context .* in the interrupted registers" } */
#include "case.h"
#include <signal.h>
static volatile int calls;
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  ucontext_t *first = (ucontext_t *)context->uc_mcontext.gregs[REG_RDX];
  if (!calls++)
    POKE (&first->uc_mcontext.gregs[REG_RIP], STRAY_CODE ());
}
int
main (void)
{
  sigset_t all, none;
  sigfillset (&all);
  signal (SIGUSR1, (void (*) (int))handler);
  signal (SIGUSR2, (void (*) (int))handler);
  sigprocmask (SIG_BLOCK, &all, &none);
  raise (SIGUSR1);
  raise (SIGUSR2);
  return sigprocmask (SIG_SETMASK, &none, 0);
}
