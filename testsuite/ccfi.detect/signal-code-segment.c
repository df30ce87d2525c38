/* With another cs, the signed rip would resume as 32-bit code.  */
/* { dg-options "-no-pie -fno-pie" } */
/* { dg-violation "corrupt signal handler or context .* in the interrupted registers" } */
#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  greg_t *segments = &context->uc_mcontext.gregs[REG_CSGSFS];
  POKE (segments, (PEEK (segments) & ~0xffffUL) | 0x23);
}
int
main (void)
{
  int cs;
  signal (SIGTRAP, (void (*) (int))handler);
  __asm__ volatile ("int3; mov %%cs, %%eax; cmp $0x33, %%eax; je 1f\n"
		    ".code32; ljmp $0x33, $1f; .code64; 1:"
		    : "=a"(cs));
  if (cs != 0x33)
    DIVERTED ();
}
