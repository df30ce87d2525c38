/* Behind the trampoline, signals behave as the kernel has them.  */
#include "case.h"
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

static volatile long count;
static sigset_t seen;
static volatile uintptr_t deepest = UINTPTR_MAX;

static void
note_mask (int number)
{
  (void)number;
  sigprocmask (SIG_BLOCK, NULL, &seen);
}

static void
tick (int number)
{
  (void)number;
  count++;
  if ((uintptr_t)__builtin_frame_address (0) < deepest)
    deepest = (uintptr_t)__builtin_frame_address (0);
}

static void
skip_instruction (int number, siginfo_t *info, void *context)
{
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  CHECK (number == SIGILL && (greg_t)info->si_addr == registers[REG_RIP]);
  registers[REG_RIP] += 2;
  registers[REG_RAX] = 7;
}

static void
mask (int how, int number)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, number);
  sigprocmask (how, &set, NULL);
}

/* The handler's mask builds on that of sigsuspend, not on the one it saved. */
static void
temporary_mask (void)
{
  signal (SIGUSR1, note_mask);
  mask (SIG_BLOCK, SIGUSR1);
  mask (SIG_BLOCK, SIGHUP);
  (void)raise (SIGUSR1);
  sigset_t waiting;
  sigemptyset (&waiting);
  sigaddset (&waiting, SIGUSR2);
  sigsuspend (&waiting);
  CHECK (sigismember (&seen, SIGUSR1) && sigismember (&seen, SIGUSR2)
	 && !sigismember (&seen, SIGHUP));
  sigprocmask (SIG_BLOCK, NULL, &seen);
  CHECK (sigismember (&seen, SIGHUP) && !sigismember (&seen, SIGUSR2));
}

/* Each arrives the moment that the one before returns.  */
static void
queued (void)
{
  signal (SIGRTMIN, tick);
  mask (SIG_BLOCK, SIGRTMIN);
  long sent = 0;
  while (sent < 500
	 && sigqueue (getpid (), SIGRTMIN, (union sigval){ 0 }) == 0)
    sent++;
  mask (SIG_UNBLOCK, SIGRTMIN);
  CHECK (sent > 0 && count == sent);
  CHECK ((uintptr_t)__builtin_frame_address (0) - deepest < 32768);
}

static void
edited_context (void)
{
  struct sigaction action
      = { .sa_sigaction = skip_instruction, .sa_flags = SA_SIGINFO };
  sigaction (SIGILL, &action, NULL);
  long rax = 0, kept;
  __asm__ volatile ("movq %2, %%xmm4; ud2; movq %%xmm4, %1"
		    : "+a"(rax), "=r"(kept)
		    : "r"(0x123456789abcdefL)
		    : "xmm4");
  CHECK (rax == 7 && kept == 0x123456789abcdefL);
}

OPAQUE static long
fibonacci (int n)
{
  return n < 2 ? n : fibonacci (n - 1) + fibonacci (n - 2);
}

/* A signal after each instruction, those of the MACs included.  */
static void
single_steps (void)
{
  signal (SIGTRAP, tick);
  count = 0;
  __asm__ volatile ("lea -128(%%rsp), %%rsp; pushf; orw $0x100, (%%rsp); popf;"
		    "lea 128(%%rsp), %%rsp" ::
			: "memory");
  long result = fibonacci (7);
  __asm__ volatile ("lea -128(%%rsp), %%rsp; pushf; andw $~0x100, (%%rsp);"
		    "popf; lea 128(%%rsp), %%rsp" ::
			: "memory");
  CHECK (result == 13 && count > 200);
}

int
main (void)
{
  temporary_mask ();
  queued ();
  edited_context ();
  single_steps ();
}
