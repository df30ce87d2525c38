/* The interrupted code may have a checked pointer in any register.  */
/* { dg-violation "corrupt signal handler or context .* in the interrupted registers" } */
#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  POKE (&context->uc_mcontext.gregs[REG_RBX], STRAY_CODE ());
}
int
main (void)
{
  signal (SIGTRAP, (void (*) (int))handler);
  __asm__ volatile ("lea 1f(%%rip), %%rbx; int3; jmp *%%rbx; 1:" ::: "rbx");
}
