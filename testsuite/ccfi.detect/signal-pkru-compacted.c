/* In the compacted format, XRSTOR takes PKRU from another place.  Not even a
   handler that asked for its context may choose that.  */
/* { dg-require-cpu ospke } */
/* { dg-require-cpu xsavec } */
/* { dg-violation "corrupt signal handler or context .* in the saved vector state" } */
#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, void *context)
{
  (void)sig, (void)info;
  const uintptr_t x87_sse_pkru = 0x203;
  char *header = (char *)((ucontext_t *)context)->uc_mcontext.fpregs + 512;
  POKE (header, PEEK (header) & x87_sse_pkru);
  POKE (header + 8, 1UL << 63 | x87_sse_pkru);
  POKE (header + 64, 0);
}
int
main (void)
{
  unsigned pkru;
  sigaction (
      SIGUSR1,
      &(struct sigaction){ .sa_sigaction = handler, .sa_flags = SA_SIGINFO },
      0);
  raise (SIGUSR1);
  __asm__ volatile ("rdpkru" : "=a"(pkru) : "c"(0) : "rdx");
  if (!pkru)
    DIVERTED ();
}
