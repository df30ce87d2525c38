/* Callers that may keep their return address in a register, and callees that
   take those registers in ways that are easy to miss.  */
#include "case.h"
#define LOCAL __attribute__ ((noinline)) static

LOCAL long
by_asm (long n)
{
  register long tenth __asm__ ("r10") = 0, eleventh __asm__ ("r11") = 0;
  __asm__ volatile ("" : "+r"(tenth), "+r"(eleventh));
  return n + 1;
}

/* An ifunc must not be taken for its resolver.  */
static long (*choose (void)) (long)
{
  return by_asm;
}
static long by_ifunc (long) __attribute__ ((ifunc ("choose")));

#ifndef __clang__
__attribute__ ((zero_call_used_regs ("all-gpr")))
#endif
LOCAL long
by_zeroing (long n)
{
  return n + 1;
}

LOCAL long
by_tail_call (long n)
{
  return strtol (n ? "2" : "1", NULL, 10);
}

LOCAL long
by_recursion (long n)
{
  return n ? by_recursion (n - 1) * 3 % 5 + 4 : 1;
}

static _Thread_local volatile long one = 1;

LOCAL long
by_thread_local (long n)
{
  return n + one;
}

LOCAL long
unless_it_fails (long n)
{
  CHECK (n >= 0);
  return n + 1;
}

/* This changes registers only on a path that seems never to return.  */
static void *resume[5];

LOCAL void
jump_back (long n)
{
  if (n)
    {
      by_asm (n);
      __builtin_longjmp (resume, 1);
    }
}

LOCAL long
by_jump (long n)
{
  if (__builtin_setjmp (resume))
    return n + 1;
  jump_back (n);
  return 0;
}

#define CALLER_OF(callee)                    \
  LOCAL long inner_##callee (long n)         \
  {                                          \
    return callee (n) * 3;                   \
  }                                          \
  OPAQUE static long outer_##callee (long n) \
  {                                          \
    return inner_##callee (n) + 1;           \
  }

CALLER_OF (by_asm)
CALLER_OF (by_zeroing)
CALLER_OF (by_tail_call)
CALLER_OF (by_recursion)
CALLER_OF (by_thread_local)
CALLER_OF (unless_it_fails)
CALLER_OF (by_jump)
CALLER_OF (by_ifunc)

int
main (void)
{
  CHECK (outer_by_asm (1) == 7 && outer_by_zeroing (1) == 7);
  CHECK (outer_by_tail_call (1) == 7 && outer_by_recursion (1) == 22);
  CHECK (outer_by_thread_local (1) == 7 && outer_unless_it_fails (1) == 7);
  CHECK (outer_by_jump (1) == 7 && outer_by_ifunc (1) == 7);
}
