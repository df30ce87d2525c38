/* Signals land inside the vault.  The handler must find the routine set back
   to its start, and its scratch registers wiped.  Two signals at once check
   the same for a frame whose own handler has not started yet.  */
#include "vault.h"
#include <execinfo.h>
#include <signal.h>
#include <time.h>
void __ccfi_sysv_sign_plain (void), __ccfi_sysv_check_plain (void);
void __ccfi_load_function (void);
void __ccfi_store (void), __ccfi_callable (void);
static volatile int hits, nested_hits, ticks;
static uintptr_t trampoline;

static int
starts_routine_p (uintptr_t rip)
{
  return rip == (uintptr_t)__ccfi_sysv_sign_plain
	 || rip == (uintptr_t)__ccfi_sysv_check_plain
	 || rip == (uintptr_t)__ccfi_sysv_return_plain
	 || rip == (uintptr_t)__ccfi_load_function
	 || rip == (uintptr_t)__ccfi_store
	 || rip == (uintptr_t)__ccfi_callable;
}

/* The runtime's own routines, which check a handler, have no public name.  */
static int
in_handler_p (const ucontext_t *context)
{
  return sigismember (&context->uc_sigmask, SIGALRM)
	 || sigismember (&context->uc_sigmask, SIGUSR1);
}

static void
inspect (int sig, siginfo_t *info, void *context)
{
  (void)sig, (void)info;
  const mcontext_t *frame = &((ucontext_t *)context)->uc_mcontext;
  int nested = (uintptr_t)frame->gregs[REG_RIP] == trampoline;
  if (nested)
    {
      context = (void *)frame->gregs[REG_RDX];
      frame = &((ucontext_t *)context)->uc_mcontext;
    }
  uintptr_t offset = frame->gregs[REG_RIP] - VAULT;
  ticks++;
  if (offset >= 4096)
    return;
  static const char zeros[32];
  CHECK (frame->gregs[REG_R11] == 0);
  CHECK (!memcmp (&frame->fpregs->_xmm[13], zeros, sizeof zeros));
  CHECK (starts_routine_p (frame->gregs[REG_RIP]) || in_handler_p (context));
  /* With no unwind entry, the unwinder would read the vault's code.  */
  void *frames[8];
  CHECK (backtrace (frames, 8) > 3 + nested);
  nested ? nested_hits++ : hits++;
}

static struct
{
  int (*call) (int);
} next;

OPAQUE static int
depth (int n)
{
  next.call = depth;
  return n ? HIDE (&next)->call (n - 1) * 3 % 7 + 1 : 0;
}

int
main (void)
{
  void *frame;
  backtrace (&frame, 1); /* This loads the unwinder.  */
  struct sigaction action
      = { .sa_sigaction = inspect, .sa_flags = SA_SIGINFO };
  sigaction (SIGALRM, &action, 0);
  sigaction (SIGUSR1, &action, 0);
  uintptr_t in_kernel[4];
  CHECK (syscall (13 /* rt_sigaction */, SIGALRM, 0, in_kernel, 8) == 0);
  trampoline = in_kernel[0];

  /* Two timers with the same deadlines.  */
  struct itimerspec when = { .it_interval = { 0, 200000 } };
  clock_gettime (CLOCK_MONOTONIC, &when.it_value);
  for (int i = 0; i < 2; i++)
    {
      timer_t timer;
      CHECK (!timer_create (
	  CLOCK_MONOTONIC,
	  &(struct sigevent){ .sigev_signo = i ? SIGALRM : SIGUSR1 }, &timer));
      CHECK (!timer_settime (timer, TIMER_ABSTIME, &when, 0));
    }
  int expected = depth (50);
  while ((hits < 100 || nested_hits < 100) && ticks < 200000)
    CHECK (depth (50) == expected);
  CHECK (hits >= 100 && nested_hits >= 100);
}
