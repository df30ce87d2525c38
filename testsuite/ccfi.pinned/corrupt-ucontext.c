/* { dg-violation "corrupt return address.* in a jmp_buf or ucontext_t" } */
#include "case.h"
#include <ucontext.h>

static void
coroutine (void)
{
}

int
main (void)
{
  static ucontext_t outer, inner;
  static char stack[1 << 16];
  getcontext (&inner);
  inner.uc_stack = (stack_t){ stack, 0, sizeof stack };
  inner.uc_link = &outer;
  makecontext (&inner, coroutine, 0);
  POKE (&inner.uc_mcontext.gregs[REG_RIP], STRAY_CODE ());
  return swapcontext (&outer, &inner);
}
