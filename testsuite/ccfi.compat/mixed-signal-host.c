/* A stock program and a hardened library take turns with a signal.  */
#include "case.h"
#include <signal.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void ignore_for_a_while (int);
void count_in_library (int);
extern volatile int library_calls;
static volatile int ran;

static void
save_and_quit (int number)
{
  ran = number;
}

static void
discard (int number)
{
  ran = -number;
}

int
main (void)
{
  signal (SIGINT, save_and_quit);
  ignore_for_a_while (SIGINT);
  sighandler_t old = signal (SIGINT, discard);
  ignore_for_a_while (SIGINT);
  signal (SIGINT, old);
  raise (SIGINT);
  CHECK (ran == SIGINT);

  struct sigaction action;
  siginterrupt (SIGUSR1, 1);
  count_in_library (SIGUSR1);
  sigaction (SIGUSR1, 0, &action);
  CHECK (!(action.sa_flags & SA_RESTART));
  action.sa_handler (SIGUSR1);
  raise (SIGUSR1);
  CHECK (library_calls == 2);
}
