/* Only the saved frame pointer changes, which moves the caller's frame.  */
/* { dg-violation "corrupt return address" } */
/* { dg-options "-fno-omit-frame-pointer" } */
#include "case.h"
static uintptr_t fake[4096];
OPAQUE static void
bug (char *slot)
{
  POKE (slot, &fake[2048]);
}
OPAQUE static int
victim (void)
{
  bug ((char *)__builtin_frame_address (0));
  return 1;
}
OPAQUE static int
caller (int n)
{
  volatile char *room = __builtin_alloca (n);
  room[0] = 0;
  int r = victim ();
  DIVERTED ();
  return r;
}
int
main (void)
{
  return caller (32);
}
