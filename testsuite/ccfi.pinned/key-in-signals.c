/* Every handler has the key, and neither its frame nor a dead one shows it. */
#include "pinned-key.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static volatile long scans, ticks;
static sigjmp_buf home;

static void
scan (int number)
{
  (void)number;
  CHECK (key_intact () && key_words_in_memory () == 0);
  scans++;
}

static void
scan_around_another (int number)
{
  (void)raise (SIGUSR1);
  scan (number);
}

static void
escape (int number)
{
  siglongjmp (home, number);
}

static void
tick (int number)
{
  (void)number;
  uintptr_t here = (uintptr_t)__builtin_frame_address (0);
  CHECK (key_intact ());
  if (ticks++ % 64 == 0)
    CHECK (key_words_in (here - 2048, here + 8192) == 0);
}

static void
install (int number, void (*handler) (int), int flags)
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
  CHECK (sigaction (number, &action, NULL) == 0);
}

/* The kernel stacks these frames before any handler has run.  */
static void
deliver_together (const int *numbers)
{
  sigset_t all, old;
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, &old);
  for (; *numbers; numbers++)
    (void)raise (*numbers);
  sigprocmask (SIG_SETMASK, &old, NULL);
}

OPAQUE static double
work (int depth, double x)
{
  return depth ? work (depth - 1, x + 1) + work (depth - 1, x) * 2 : x;
}

static void
storm (void)
{
  double expected = work (8, 1);
  install (SIGALRM, tick, 0);
  install (SIGHUP, tick, SA_ONSTACK);
  timer_t timer;
  struct sigevent event = { .sigev_signo = SIGHUP };
  CHECK (timer_create (CLOCK_MONOTONIC, &event, &timer) == 0);
  timer_settime (timer, 0, &(struct itimerspec){ { 0, 170000 }, { 0, 1 } },
		 NULL);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 130 }, { 0, 1 } }, NULL);
  while (ticks < 10000)
    CHECK (work (8, 1) == expected);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 0 }, { 0, 0 } }, NULL);
  timer_delete (timer);
}

static void *
in_thread (void *unused)
{
  (void)raise (SIGUSR1);
  scan (0);
  pause ();
  return unused;
}

int
main (void)
{
  static char other_stack[1 << 16];
  sigaltstack (&(stack_t){ other_stack, 0, sizeof other_stack / 2 }, NULL);
  /* Room above the frames, for tick to read.  */
  volatile char room[8192];
  room[0] = 0;
  scan (room[0]);

  for (int flags = 0; flags <= SA_ONSTACK; flags += SA_ONSTACK)
    {
      install (SIGUSR1, scan, flags);
      install (SIGUSR2, scan_around_another, 0);
      install (SIGRTMIN, scan, SA_ONSTACK - flags);
      install (SIGRTMAX, escape, flags);
      (void)raise (SIGUSR2);
      scan (0);
      deliver_together ((int[]){ SIGUSR1, SIGUSR2, SIGRTMIN, SIGRTMIN, 0 });
      scan (0);
      if (!sigsetjmp (home, 1))
	deliver_together ((int[]){ SIGUSR1, SIGRTMAX, 0 });
      scan (0);
    }
  CHECK (scans == 21);
  storm ();
  scan (0);

  /* libc has handlers of its own for these two.  */
  pthread_t thread;
  long before = scans;
  pthread_create (&thread, NULL, in_thread, NULL);
  while (scans < before + 2)
    usleep (1000);
  CHECK (setuid (getuid ()) == 0);
  pthread_cancel (thread);
  pthread_join (thread, NULL);
  scan (0);

  /* The search does find a key.  */
  static volatile uint64_t planted;
  planted = ~inverted_key[5];
  CHECK (planted && key_words_in_memory () > 0);
}
