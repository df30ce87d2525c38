/* A leaf changes the frame pointer that it has saved.  */
/* { dg-violation "corrupt return address or frame pointer" } */
#include "case.h"
static uintptr_t fake[4096];
OPAQUE static int
victim (void)
{
  POKE (__builtin_frame_address (0), &fake[2048]);
  return 1;
}
int
main (int argc, char **argv)
{
  *(volatile char *)__builtin_alloca (argc) = **argv;
  victim ();
  DIVERTED ();
}
