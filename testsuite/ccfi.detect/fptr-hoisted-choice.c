/* One of two functions waits in a register that a callee saves, and is then
   stored.  It must not be signed as the constant that it was.  */
/* { dg-violation "function pointer to no valid target" } */
/* { dg-options "-O2 -fPIC -fno-lto -fno-omit-frame-pointer" } */
#include "ops.h"
#include "saved-registers.h"
OPAQUE static void
fill_all (struct ops *o, int count, uintptr_t inverted, uintptr_t stray)
{
  for (int i = 0; i < count; i++)
    {
      o[i].run = count > 2 ? unwanted : wanted;
      replace_saved_register (inverted, stray);
    }
}
int
main (void)
{
  static struct ops o[2];
  fill_all (o, 2, ~(uintptr_t)wanted, STRAY_CODE ());
  return HIDE (o)[1].run (-1);
}
