/* A handler that may edit its frame cannot open the key in it.  */
/* { dg-require-cpu ospke } */
/* { dg-violation {a frame that would open the secrets} } */
#include "secrets.h"

#include <cpuid.h>
#include <signal.h>

static int secret SECRET = 1;

static void
open_keys (int number, siginfo_t *signal, void *context)
{
  CHECK (signal->si_signo == number);
  mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;
  saved->gregs[REG_RIP] += 2;
  unsigned size, offset, unused;
  __cpuid_count (13, 9, size, offset, unused, unused);
  /* Key 1 is the kernel's for code that cannot be read.  */
  if (size)
    *(uint32_t *)((char *)saved->fpregs + offset) &= 0xc;
}

int
main (void)
{
  struct sigaction action
      = { .sa_sigaction = open_keys, .sa_flags = SA_SIGINFO };
  sigaction (SIGILL, &action, NULL);
  __asm__ volatile ("ud2" ::: "memory");
  if (*HIDE (&secret))
    DIVERTED ();
  return 0;
}
