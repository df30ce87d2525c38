/* In C, cancellation reaches each clean-up by longjmp.  */
#include "secrets.h"

#include <pthread.h>

static int secret SECRET;
static volatile int waiting, cleaned;

static void
clean (void *inside)
{
  CHECK (inside ? readable (&secret) : CLOSED (&secret));
  cleaned++;
}

GATE static void
wait_inside (void)
{
  pthread_cleanup_push (clean, &secret);
  for (waiting = 1;;)
    pause ();
  pthread_cleanup_pop (0);
}

static void *
work (void *unused)
{
  pthread_cleanup_push (clean, NULL);
  wait_inside ();
  pthread_cleanup_pop (0);
  return unused;
}

int
main (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, work, NULL);
  while (!waiting)
    usleep (1000);
  pthread_cancel (thread);
  pthread_join (thread, NULL);
  CHECK (cleaned == 2);
  return 0;
}
