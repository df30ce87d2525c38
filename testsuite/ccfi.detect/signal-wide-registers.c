/* A pointer may be in the upper half of a vector register.  */
/* { dg-require-cpu avx } */
/* { dg-violation "corrupt signal handler or context .* in the interrupted registers" } */
#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  POKE ((char *)context->uc_mcontext.fpregs + 576, STRAY_CODE ());
}
int
main (void)
{
  signal (SIGTRAP, (void (*) (int))handler);
  __asm__ volatile ("lea 1f(%%rip), %%rax; vmovq %%rax, %%xmm0\n"
		    "vinsertf128 $1, %%xmm0, %%ymm0, %%ymm0; int3\n"
		    "vextractf128 $1, %%ymm0, %%xmm0; vmovq %%xmm0, %%rax\n"
		    "jmp *%%rax; 1:" ::
			: "rax", "xmm0");
}
