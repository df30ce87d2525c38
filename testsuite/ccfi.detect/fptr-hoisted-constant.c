/* A function's address waits in a register that a callee saves, and is then
   stored.  It must not be signed as the constant that it was.  */
/* { dg-violation "function pointer to no valid target" } */
/* { dg-options "-O2 -fPIC -fno-lto -fno-omit-frame-pointer" } */
#include "ops.h"
int
exported (int x)
{
  return x;
}
OPAQUE static void
bug (uintptr_t inverted, uintptr_t stray)
{
  __asm__ volatile ("" ::: "rbx", "r12", "r13", "r14", "r15");
  for (int i = -6; i <= 0; i++)
    if (~PEEK ((uintptr_t *)__builtin_frame_address (0) + i) == inverted)
      POKE ((uintptr_t *)__builtin_frame_address (0) + i, stray);
}
OPAQUE static void
fill_all (struct ops *o, int count, uintptr_t inverted, uintptr_t stray)
{
  for (int i = 0; i < count; i++)
    {
      o[i].run = exported;
      bug (inverted, stray);
    }
}
int
main (void)
{
  static struct ops o[2];
  fill_all (o, 2, ~(uintptr_t)exported, STRAY_CODE ());
  return HIDE (o)[1].run (0);
}
