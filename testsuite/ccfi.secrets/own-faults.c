/* Faults that are about no secret go on as they do without any.  */
#include "secrets.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

static char *page;

GATE static int
touch (void)
{
  return ++*(volatile char *)page;
}

static void
open_page (int number, siginfo_t *signal, void *context)
{
  CHECK (number == SIGSEGV && signal->si_addr == page && context);
  mprotect (page, PAGE, PROT_READ | PROT_WRITE);
}

static void
dies (int in_gate)
{
  int status;
  if (fork () == 0)
    _exit (in_gate ? touch () : *(volatile char *)page);
  CHECK (wait (&status) > 0 && WTERMSIG (status) == SIGSEGV);
}

int
main (void)
{
  page = mmap (NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  dies (0);
  dies (1);
  struct sigaction old,
      action = { .sa_sigaction = open_page, .sa_flags = SA_SIGINFO };
  sigaction (SIGSEGV, &action, &old);
  CHECK (old.sa_handler == SIG_DFL && touch () == 1);
  return 0;
}
