/* A frame that says the vector registers are unused would zero the key.  */
/* { dg-violation "the saved vector state" } */
/* { dg-require-cpu xsave } */
#include "case.h"
#include <signal.h>
#include <ucontext.h>

static void
drop_sse (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  char *in_use = (char *)((ucontext_t *)context)->uc_mcontext.fpregs + 512;
  POKE (in_use, PEEK (in_use) & ~2UL);
}

int
main (void)
{
  struct sigaction action
      = { .sa_sigaction = drop_sse, .sa_flags = SA_SIGINFO };
  sigaction (SIGTRAP, &action, NULL);
  long kept;
  __asm__ volatile ("pcmpeqd %%xmm0, %%xmm0; int3; movq %%xmm0, %0"
		    : "=r"(kept)
		    :
		    : "xmm0");
  if (!kept)
    DIVERTED ();
}
