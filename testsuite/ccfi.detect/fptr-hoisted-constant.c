/* A function's address waits in a register that a callee saves, and is then
   stored.  What has taken its place must not be signed, even if it is a valid
   target.  */
/* { dg-violation "corrupt function pointer" } */
/* { dg-options "-O2 -fPIC -fno-lto -fno-omit-frame-pointer" } */
#include "ops.h"
#include "saved-registers.h"
int
exported (int x)
{
  return x;
}
OPAQUE static void
fill_all (struct ops *o, int count, uintptr_t inverted, uintptr_t other)
{
  for (int i = 0; i < count; i++)
    {
      o[i].run = exported;
      replace_saved_register (inverted, other);
    }
}
int
main (void)
{
  static struct ops o[2];
  fill (o);
  fill_all (o, 2, ~(uintptr_t)exported, UNWANTED ());
  return HIDE (o)[1].run (0);
}
