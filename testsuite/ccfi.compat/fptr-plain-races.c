/* A plain slot is replaced while a thread and a signal handler call it.  */
#include "entry.h"
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
static struct entry shared;
static volatile int done;
OPAQUE static void
set (int i)
{
  shared.run = i & 1 ? twice : thrice;
}
OPAQUE static void
use (int sig)
{
  CHECK (shared.run (sig) >= 0);
}
static void *
writer (void *arg)
{
  for (int i = 0; !done; i++)
    set (i);
  return arg;
}
int
main (void)
{
  pthread_t t;
  set (0);
  signal (SIGALRM, use);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, 0);
  for (int i = 0; i < 1000000; i++)
    set (i);
  pthread_create (&t, 0, writer, 0);
  for (int i = 0; i < 500000; i++)
    use (0);
  done = 1;
  return pthread_join (t, 0);
}
