/* One frame calls setjmp before the key is made, and again after.  */
/* { dg-options "-static" } */
#include "case.h"
#include <setjmp.h>
#include <ucontext.h>

static int catches;

static void
catch_own_jump (void)
{
  jmp_buf buffer;
  if (!setjmp (buffer))
    longjmp (buffer, 1);
  catches++;
}

static void
run_on_fixed_stack (void)
{
  static char stack[1 << 16];
  static ucontext_t outer, inner;
  CHECK (getcontext (&inner) == 0);
  inner.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  inner.uc_link = &outer;
  inner.uc_mcontext.gregs[REG_RBP] = 0;
  makecontext (&inner, catch_own_jump, 0);
  CHECK (swapcontext (&outer, &inner) == 0);
}

__attribute__ ((section (".preinit_array"),
		used)) static void (*const early) (void)
    = run_on_fixed_stack;

int
main (void)
{
  run_on_fixed_stack ();
  CHECK (catches == 2);
  return 0;
}
