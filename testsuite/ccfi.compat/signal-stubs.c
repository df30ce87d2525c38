/* The kernel's record is the only state of a signal.  */
#include "case.h"
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

static volatile long first_calls, second_calls;

static void
first (int number)
{
  (void)number;
  first_calls++;
}

static void
second (int number)
{
  (void)number;
  second_calls++;
}

static void
expect_calls (long of_first, long of_second)
{
  first_calls = second_calls = 0;
  CHECK (!raise (SIGUSR1));
  CHECK (first_calls == of_first && second_calls == of_second);
}

/* The child has dispositions of its own, in the same memory.  */
static void
vfork_child (void)
{
  signal (SIGUSR1, first);
  if (!vfork ())
    {
      signal (SIGUSR1, second);
      _exit (0);
    }
  wait (0);
  expect_calls (1, 0);
}

typedef void handler_type (int, siginfo_t *, void *);
static struct
{
  uintptr_t handler, flags, restorer, mask;
} saved;

static void
call_saved (int number, siginfo_t *info, void *context)
{
  ((handler_type *)saved.handler) (number, info, context);
  second_calls++;
}

static void
jump_to_saved (int number, siginfo_t *info, void *context)
{
  second_calls++;
  ((handler_type *)saved.handler) (number, info, context);
}

static void
install (int number, handler_type *handler)
{
  struct sigaction action
      = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO };
  sigaddset (&action.sa_mask, SIGUSR2);
  CHECK (!sigaction (number, &action, 0));
}

/* As a language's runtime does, with the host's handler.  */
static void
raw_record (void)
{
  signal (SIGUSR1, first);
  CHECK (!syscall (SYS_rt_sigaction, SIGUSR1, 0, &saved, 8));
  install (SIGUSR1, call_saved);
  expect_calls (1, 1);
  install (SIGUSR1, jump_to_saved);
  expect_calls (1, 1);
  CHECK (!syscall (SYS_rt_sigaction, SIGUSR1, &saved, 0, 8));
  expect_calls (1, 0);
  CHECK (signal (SIGUSR1, SIG_DFL) == first);
}

static void
detailed (int number, siginfo_t *info, void *context)
{
  (void)context;
  sigset_t now;
  sigprocmask (SIG_BLOCK, 0, &now);
  CHECK (sigismember (&now, SIGUSR2) && info->si_signo == number);
  info->si_signo = 0;
  first_calls++;
}

/* Each handler gets its own mask and flags.  */
static void
swapped_while_arriving (void)
{
  signal (SIGALRM, first);
  ualarm (100, 100);
  for (first_calls = 0; first_calls < 500;)
    {
      install (SIGALRM, detailed);
      signal (SIGALRM, first);
    }
  ualarm (0, 0);
}

static void *
idle (void *unused)
{
  for (;;)
    pause ();
  return unused;
}

static void
refused_by_libc (void)
{
  pthread_t thread;
  CHECK (!pthread_create (&thread, 0, idle, 0) && !setgid (getgid ()));
  for (int number = __SIGRTMIN; number < SIGRTMIN; number++)
    CHECK (signal (number, first) == SIG_ERR);
  CHECK (!setuid (getuid ()));
}

/* More than there are stubs, as closures may be.  */
static void
many_handlers (void)
{
  const struct __attribute__ ((packed)) closure
  {
    uint8_t load_rax[2];
    volatile long *counter;
    uint8_t increment_and_return[6];
  } code[2]
      = { { { 0x48, 0xb8 }, &first_calls, { 0x48, 0xff, 0x00, 0xc3 } },
	  { { 0x48, 0xb8 }, &second_calls, { 0x48, 0xff, 0x00, 0xc3 } } };
  const int count = 1500;
  struct closure *closures
      = mmap (0, count * sizeof *closures, PROT_READ | PROT_WRITE | PROT_EXEC,
	      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (closures != MAP_FAILED);
  for (int i = 0; i < count; i++)
    {
      closures[i] = code[i % 2];
      void *old = (void *)signal (SIGUSR1, (sighandler_t)&closures[i]);
      CHECK (i == 0 || old == &closures[i - 1]);
      expect_calls (i % 2 == 0, i % 2);
    }
}

int
main (void)
{
  vfork_child ();
  raw_record ();
  swapped_while_arriving ();
  refused_by_libc ();
  many_handlers ();
}
