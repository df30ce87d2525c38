/* Code that changes caller-saved registers and does not tell GCC, on a path
   where a copy of the return address could otherwise wait in one.  */
/* Only for abi=sysv, which has those registers to spare.  */
/* { dg-options "-mfxsr" } */
#include "case.h"

static _Alignas (16) char state[512];

OPAQUE static int
by_name (int loud)
{
  volatile char framed[200];
  framed[0] = 1;
  __asm__ volatile ("pcmpeqd %%xmm11, %%xmm11" : :);
  if (loud)
    puts ("a call");
  return framed[0];
}

OPAQUE static int
by_builtin (int loud)
{
  volatile char framed[200];
  framed[0] = 1;
  __builtin_ia32_fxrstor (state);
  if (loud)
    puts ("a call");
  return framed[0];
}

OPAQUE static int
in_leaf (void)
{
  __asm__ volatile ("xor %%r11d, %%r11d" : : : "cc");
  return 1;
}

int
main (void)
{
  __builtin_ia32_fxsave (state);
  CHECK (by_name (0) && by_builtin (0) && in_leaf ());
}
