/* The handler is overwritten while it waits for the call of signal.  */
/* { dg-violation "corrupt|no valid target" } */
#include "case.h"
#include <signal.h>

static void
wanted (int number)
{
  (void)number;
}

/* Overwrite each copy of the handler in the frames above.  */
OPAQUE static void
bug (uintptr_t inverted)
{
  uintptr_t stray = STRAY_CODE (), *top;
  __asm__ volatile ("mov %%rsp, %0"
		    : "=r"(top)::"rbx", "r12", "r13", "r14", "r15");
  for (int i = 0; i < 24; i++)
    if (~PEEK (top + i) == inverted)
      POKE (top + i, stray);
}

OPAQUE static void
install (sighandler_t handler)
{
  bug (~(uintptr_t)handler);
  signal (SIGUSR1, handler);
}

int
main (void)
{
  install (wanted);
  return raise (SIGUSR1);
}
