/* A handler may be fetched from the kernel into a structure of the program's
   own.  One that signal has saved and restored may still edit its context.  */
#include "case.h"
#include <signal.h>
#include <sys/syscall.h>

static volatile int calls;

static void
count (int number)
{
  calls += number == SIGUSR1;
}

static void
skip (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += 2;
}

int
main (void)
{
  static struct
  {
    void (*handler) (int);
    uint64_t flags, restorer, mask;
  } old;
  signal (SIGUSR1, count);
  CHECK (!syscall (SYS_rt_sigaction, SIGUSR1, NULL, &old, sizeof old.mask));
  old.handler (SIGUSR1);
  CHECK (calls == 1);

  sigaction (
      SIGILL,
      &(struct sigaction){ .sa_sigaction = skip, .sa_flags = SA_SIGINFO },
      NULL);
  signal (SIGILL, signal (SIGILL, SIG_IGN));
  __asm__ volatile ("ud2");
}
