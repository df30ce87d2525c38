/* The kernel hands back the previous handler, which is compared, called and
 * restored.  */
#include "case.h"
#include <signal.h>
static struct sigaction previous;
static volatile int calls;
static void
first (int sig)
{
  (void)sig;
  calls++;
}
static void
second (int sig)
{
  previous.sa_handler (sig);
}
int
main (void)
{
  CHECK (signal (SIGUSR1, first) == SIG_DFL);
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = second }, &previous);
  CHECK (previous.sa_handler == first);
  raise (SIGUSR1);
  sigaction (SIGUSR1, &previous, 0);
  raise (SIGUSR1);
  CHECK (calls == 2 && signal (SIGUSR1, SIG_IGN) == first);
}
