/* Signals arrive at every instruction, on an alternate stack, in the middle of
 * MACs.  */
#include "entry.h"
#include <signal.h>
#include <sys/time.h>
static volatile sig_atomic_t ticks;
static struct entry in_main, in_handler;
OPAQUE static int
use (struct entry *e, int k)
{
  *e = ENTRY (k);
  CHECK_ENTRY (*HIDE (e));
  return 1;
}
static void
tick (int sig)
{
  ticks += use (&in_handler, sig + ticks);
}
int
main (void)
{
  static char stack[1 << 16];
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, 0);
  sigaction (SIGALRM,
	     &(struct sigaction){ .sa_handler = tick, .sa_flags = SA_ONSTACK },
	     0);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 100 }, { 0, 100 } }, 0);
  for (int i = 0; ticks < 3000; i++)
    use (&in_main, i);
}
