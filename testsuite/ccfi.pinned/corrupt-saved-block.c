/* To change xmm4 in the middle of AES, and watch, would give the key away.  */
/* { dg-violation "the saved xmm4" } */
#include "case.h"
#include <signal.h>
#include <ucontext.h>

static void
flip (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  ((ucontext_t *)context)->uc_mcontext.fpregs->_xmm[4].element[0] ^= 1;
}

int
main (void)
{
  struct sigaction action = { .sa_sigaction = flip, .sa_flags = SA_SIGINFO };
  sigaction (SIGTRAP, &action, NULL);
  long changed;
  __asm__ volatile ("pxor %%xmm4, %%xmm4; int3; movq %%xmm4, %0"
		    : "=r"(changed)
		    :
		    : "xmm4");
  if (changed)
    DIVERTED ();
}
