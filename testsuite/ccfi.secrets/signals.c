/* A handler that interrupts a gate runs outside it, sees none of its
   registers, and may use gates itself or jump away.  */
#include "secrets.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

static unsigned char key[KEY_SIZE] SECRET;
static char alternate[1 << 16];
static volatile int handled, on_alternate, leave;
static sigjmp_buf away;

GATE static int
first_byte (void)
{
  make_key (key);
  return key[0];
}

/* Hold the key in registers while SIGNAL comes, or just for a while.  */
GATE static void
hold (int signal)
{
  long call = signal ? SYS_kill : SYS_getpid;
  __asm__ volatile ("mov %1, %%r12; movq %%r12, %%xmm5; syscall\n"
		    "movq %%xmm5, %%rax; sub %%r12, %%rax; xor %%r12, %%r12"
		    : "+a"(call)
		    : "m"(key), "D"(getpid ()), "S"(signal)
		    : "rcx", "r11", "r12", "xmm5", "memory");
  CHECK (call == 0 && readable (key));
}

static void
handle (int number, siginfo_t *signal, void *context)
{
  char here;
  CHECK (signal->si_signo == number && CLOSED (key));
  CHECK (!has_keys () || !holds_key (context, 1024));
  CHECK (first_byte () == key_byte (0));
  on_alternate = (size_t)(HIDE (&here) - alternate) < sizeof alternate;
  handled++;
  if (leave)
    siglongjmp (away, 1);
}

static void
storm (int flags)
{
  struct sigaction action
      = { .sa_sigaction = handle, .sa_flags = SA_SIGINFO | flags };
  sigaction (SIGUSR1, &action, NULL);
  sigaction (SIGALRM, &action, NULL);
  sigaction (SIGPROF, &action, NULL);
  handled = 0;
  hold (SIGUSR1);
  CHECK (handled == 1 && (on_alternate == !!flags || !has_keys ()));

  struct itimerval often = { { 0, 2000 }, { 0, 2000 } }, never = { 0 };
  setitimer (ITIMER_REAL, &often, NULL);
  setitimer (ITIMER_PROF, &often, NULL);
  while (handled < 150)
    {
      hold (0);
      CHECK (CLOSED (key));
    }
  setitimer (ITIMER_REAL, &never, NULL);
  setitimer (ITIMER_PROF, &never, NULL);

  /* More often than there are stacks.  */
  leave = 1;
  for (volatile int i = 0; i < 4200; i++)
    if (!sigsetjmp (away, 1))
      hold (SIGUSR1);
  leave = 0;
  CHECK (handled >= 4350 && CLOSED (key));
}

int
main (void)
{
  stack_t stack = { .ss_sp = alternate, .ss_size = sizeof alternate };
  sigaltstack (&stack, NULL);
  first_byte ();
  storm (0);
  storm (SA_ONSTACK);
  CHECK (!holds_key (alternate, sizeof alternate));
  CHECK (!has_keys () || !key_in_memory ());
  sigaltstack (NULL, &stack);
  CHECK (stack.ss_sp == alternate && !stack.ss_flags);
  return 0;
}
