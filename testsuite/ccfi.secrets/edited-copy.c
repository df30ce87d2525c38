/* The handler of a fault in a gate gets a copy of the context, and an edit of
   that leads nowhere.  */
/* { dg-require-cpu ospke } */
#include "secrets.h"

#include <signal.h>

static void
divert (int number, siginfo_t *signal, void *context)
{
  CHECK (signal->si_signo == number);
  POKE (&((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP], STRAY_CODE ());
}

GATE static void
trap (void)
{
  __asm__ volatile ("int3");
}

int
main (void)
{
  struct sigaction action = { .sa_sigaction = divert, .sa_flags = SA_SIGINFO };
  sigaction (SIGTRAP, &action, NULL);
  trap ();
  return 0;
}
