/* The handler in a struct sigaction keeps its tag however it gets to the call
   that installs it.  */
#include "case.h"

#include <signal.h>

static volatile sig_atomic_t calls;

static void
plain (int number)
{
  calls += number == SIGUSR1;
}

static void
informed (int number, siginfo_t *info, void *context)
{
  calls += info->si_signo == number && context;
}

static struct sigaction initialised = { .sa_handler = plain };
static const struct sigaction constant = { .sa_handler = plain };

OPAQUE static void
install (const struct sigaction *action)
{
  calls = 0;
  CHECK (sigaction (SIGUSR1, action, NULL) == 0 && raise (SIGUSR1) == 0);
  CHECK (calls == 1);
}

OPAQUE static struct sigaction
pass_on (struct sigaction action)
{
  install (&action);
  return action;
}

int
main (void)
{
  install (&initialised);
  install (&constant);
  struct sigaction local
      = { .sa_sigaction = informed, .sa_flags = SA_SIGINFO };
  install (&local);

  struct
  {
    int number;
    struct sigaction action;
  } *saved = malloc (2 * sizeof *saved);
  saved[0].action = local;
  saved[1] = saved[0];
  saved = realloc (saved, 1 << 20);
  install (&saved[1].action);
  memcpy (&local, &constant, sizeof local);
  local = pass_on (local);
  install (&local);

  CHECK (sigaction (SIGUSR1, NULL, &saved->action) == 0);
  local = saved->action;
  install (&local);
  local.sa_handler = signal (SIGUSR1, SIG_DFL);
  install (&local);
  free (saved);
}
