/* Where there are secrets, only the frame of a fault may be edited.  */
/* { dg-require-cpu ospke } */
/* { dg-violation {the interrupted rip or rsp} } */
#include "secrets.h"

#include <signal.h>

static int secret SECRET = 1;

static void
divert (int number, siginfo_t *signal, void *context)
{
  CHECK (signal->si_signo == number);
  POKE (&((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP], STRAY_CODE ());
}

int
main (void)
{
  struct sigaction action = { .sa_sigaction = divert, .sa_flags = SA_SIGINFO };
  sigaction (SIGUSR1, &action, NULL);
  raise (SIGUSR1);
  return !HIDE (&secret);
}
