/* Each of libc's ways to install a handler keeps its meaning, and goes through
   the trampoline: called by name, through a pointer, or as stock code would.
 */
#include "case.h"
#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
sighandler_t bsd_signal (int, sighandler_t);
static volatile int calls;

static void
count (int number)
{
  (void)number;
  calls++;
}

static void
check_installed (sighandler_t old, unsigned flags)
{
  struct sigaction action;
  uintptr_t in_kernel[4];
  CHECK (old == SIG_DFL && !sigaction (SIGUSR1, 0, &action));
  CHECK (action.sa_handler == count
	 && (action.sa_flags & (SA_RESTART | SA_RESETHAND | SA_NODEFER))
		== flags);
  CHECK (!syscall (SYS_rt_sigaction, SIGUSR1, 0, in_kernel, 8));
  CHECK (in_kernel[0] != (uintptr_t)count);
  calls = 0;
  CHECK (!raise (SIGUSR1) && calls == 1);
  CHECK (signal (SIGUSR1, SIG_DFL)
	 == (flags & SA_RESETHAND ? SIG_DFL : count));
}

#define TRY(name, flags)                                                   \
  __asm__ volatile (".pushsection .text, 1; unseen_" #name ": jmp *" #name \
		    "@GOTPCREL(%rip); .popsection");                       \
  extern sighandler_t unseen_##name (int, sighandler_t)                    \
      __attribute__ ((visibility ("hidden")));                             \
  check_installed (name (SIGUSR1, count), flags);                          \
  check_installed (HIDE (name) (SIGUSR1, count), flags);                   \
  check_installed (unseen_##name (SIGUSR1, count), flags);                 \
  CHECK (name (SIGKILL, count) == SIG_ERR && name (NSIG, count) == SIG_ERR \
	 && errno == EINVAL)

int
main (void)
{
  TRY (signal, SA_RESTART);
  TRY (bsd_signal, SA_RESTART);
  TRY (ssignal, SA_RESTART);
  TRY (sysv_signal, SA_RESETHAND | SA_NODEFER);
  TRY (__sysv_signal, SA_RESETHAND | SA_NODEFER);
  TRY (sigset, 0);
  CHECK (sysv_signal (SIGUSR1, SIG_ERR) == SIG_ERR);

  siginterrupt (SIGUSR1, 1);
  check_installed (signal (SIGUSR1, count), 0);

  calls = 0;
  CHECK (sigset (SIGUSR1, count) == SIG_DFL);
  CHECK (sigset (SIGUSR1, SIG_HOLD) == count);
  CHECK (sigset (SIGUSR1, SIG_HOLD) == SIG_HOLD);
  CHECK (!raise (SIGUSR1) && calls == 0);
  CHECK (sigset (SIGUSR1, count) == SIG_HOLD && calls == 1);
}
