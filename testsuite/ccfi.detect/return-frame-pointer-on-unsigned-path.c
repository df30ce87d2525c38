/* A path that makes no call changes the frame pointer that was saved.  */
/* { dg-violation "corrupt return address or frame pointer" } */
#include "case.h"
static uintptr_t fake[4096];
OPAQUE static int
victim (int loud)
{
  POKE (__builtin_frame_address (0), &fake[2048]);
  if (loud)
    puts ("a call");
  return 1;
}
int
main (int argc, char **argv)
{
  *(volatile char *)__builtin_alloca (argc) = **argv;
  victim (0);
  DIVERTED ();
}
