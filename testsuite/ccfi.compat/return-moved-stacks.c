/* A fibre moves between threads, and its stack is copied out and back.  A
   thread is cancelled inside a signal handler.  */
/* { dg-options "-fexceptions" } */
#include "entry.h"
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>
static ucontext_t host, fibre;
static char stack[1 << 16], parked[sizeof stack];
static volatile int rounds, cleaned, handling;
OPAQUE static void
yield (struct entry *e)
{
  swapcontext (&fibre, &host);
  CHECK_ENTRY (*e);
  rounds++;
}
static void
body (void)
{
  for (;;)
    {
      struct entry e = ENTRY (rounds);
      yield (&e);
    }
}
static void *
resume (void *arg)
{
  swapcontext (&host, &fibre);
  return arg;
}
static void
wait_in_handler (int sig)
{
  void *frames[16];
  CHECK (backtrace (frames, 16) > 4);
  for (handling = sig;;)
    pause ();
}
static void
clean (void *arg)
{
  cleaned = !arg;
}
static void *
cancelled (void *arg)
{
  pthread_cleanup_push (clean, arg);
  sigset_t none;
  sigemptyset (&none);
  sigsuspend (&none);
  pthread_cleanup_pop (0);
  return arg;
}
int
main (void)
{
  pthread_t t;
  getcontext (&fibre);
  fibre.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  makecontext (&fibre, body, 0);
  for (int i = 0; i < 4; i++)
    {
      pthread_create (&t, 0, resume, 0);
      pthread_join (t, 0);
      memcpy (parked, stack, sizeof stack);
      memset (HIDE (stack), 0, sizeof stack);
      memcpy (stack, parked, sizeof stack);
    }
  CHECK (rounds == 3);
  signal (SIGUSR1, wait_in_handler);
  sigset_t all;
  sigfillset (&all);
  pthread_sigmask (SIG_BLOCK, &all, 0);
  pthread_create (&t, 0, cancelled, 0);
  pthread_kill (t, SIGUSR1);
  while (!handling)
    sched_yield ();
  pthread_cancel (t);
  pthread_join (t, 0);
  CHECK (cleaned);
}
