#include "case.h"
#include <signal.h>
static void
handler (int sig, siginfo_t *info, ucontext_t *context)
{
  (void)sig, (void)info;
  POKE (&context->uc_mcontext.gregs[REG_RIP], STRAY_CODE ());
}
void
stock_install (void)
{
  signal (SIGUSR1, (void (*) (int))handler);
}
