/* Without its bit in the header, the vector registers come back as zeros.  */
/* { dg-require-cpu xsave } */
/* { dg-violation "corrupt signal handler or context .* in the saved vector state" } */
#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  char *header = (char *)context->uc_mcontext.fpregs + 512;
  POKE (header, PEEK (header) & ~2UL);
}
int
main (void)
{
  long kept = 1;
  signal (SIGTRAP, (void (*) (int))handler);
  __asm__ volatile ("movq %0, %%xmm1; int3; movq %%xmm1, %0"
		    : "+r"(kept)::"xmm1");
  if (!kept)
    DIVERTED ();
}
