/* A handler from before start-up gets the trampoline, and so does the one that
   libc installs for profil, or for -pg.  */
#include "case.h"
#include <signal.h>
#include <sys/syscall.h>
static volatile int calls;

static void
count (int number)
{
  (void)number;
  calls++;
}

static void
install_early (void)
{
  signal (SIGUSR1, count);
  raise (SIGUSR1);
}
__attribute__ ((section (".preinit_array"), used)) static void (*early) (void)
    = install_early;

static void
check_hidden (int number)
{
  struct sigaction action;
  uintptr_t in_kernel[4];
  CHECK (!sigaction (number, 0, &action)
	 && !syscall (SYS_rt_sigaction, number, 0, in_kernel, 8));
  CHECK (in_kernel[0] != (uintptr_t)action.sa_handler && !raise (number));
}

int
main (void)
{
  check_hidden (SIGUSR1);
  CHECK (calls == 2);
#ifndef PROFILED
  static unsigned short samples[16];
  CHECK (!profil (samples, sizeof samples, 0, 1));
#endif
  check_hidden (SIGPROF);
}
