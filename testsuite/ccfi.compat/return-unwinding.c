/* backtrace and thread cancellation walk protected frames.  */
/* { dg-options "-fexceptions" } */
#include "case.h"
#include <execinfo.h>
#include <pthread.h>
static volatile int cleaned;
OPAQUE static int
depth (int n)
{
  void *frames[64];
  int found = n ? depth (n - 1) : backtrace (frames, 64);
  __asm__ volatile ("");
  return found;
}
static void
clean (void *arg)
{
  (void)arg;
  cleaned++;
}
static void *
sleeper (void *arg)
{
  pthread_cleanup_push (clean, arg);
  for (;;)
    pause ();
  pthread_cleanup_pop (0);
  return 0;
}
int
main (void)
{
  pthread_t t;
  CHECK (depth (10) - depth (0) == 10);
  pthread_create (&t, 0, sleeper, 0);
  pthread_cancel (t);
  pthread_join (t, 0);
  CHECK (cleaned == 1);
}
