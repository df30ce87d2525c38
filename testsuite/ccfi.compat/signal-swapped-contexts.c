/* A scheduler's handler copies whole contexts in and out of its frame.  */
/* Only for abi=sysv: the pinned key waits among the saved registers.  */
#include "case.h"
#include <signal.h>

static mcontext_t waiting;
static struct _libc_fpstate waiting_vectors;
static volatile int switches, worker_ran;
static char stacks[2][1 << 16] __attribute__ ((aligned (16)));

OPAQUE static int
depth (int n)
{
  return n ? depth (n - 1) * 3 % 7 + 1 : 0;
}

static void
worker (void)
{
  for (;;)
    worker_ran = depth (20);
}

static void
preempt (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  mcontext_t *running = &((ucontext_t *)context)->uc_mcontext;
  if (!switches++)
    {
      waiting = *running;
      waiting_vectors = *running->fpregs;
      waiting.gregs[REG_RIP] = (greg_t)worker;
      waiting.gregs[REG_RSP] = (greg_t)(stacks[0] + sizeof stacks[0] - 8);
    }
  mcontext_t leaving = *running;
  struct _libc_fpstate leaving_vectors = *running->fpregs;
  *running = waiting;
  *running->fpregs = waiting_vectors;
  waiting = leaving;
  waiting_vectors = leaving_vectors;
}

int
main (void)
{
  CHECK (!sigaltstack (&(stack_t){ stacks[1], 0, sizeof stacks[1] }, 0));
  sigaction (SIGALRM,
	     &(struct sigaction){ .sa_sigaction = preempt,
				  .sa_flags = SA_SIGINFO | SA_ONSTACK },
	     0);
  int expected = depth (20);
  ualarm (100, 100);
  while (switches < 500 || !worker_ran)
    CHECK (depth (20) == expected);
  CHECK (worker_ran == expected);
  _exit (0);
}
