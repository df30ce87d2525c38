/* The parts of libc and libgcc that are linked in are no stock code.  */
/* { dg-violation "corrupt function pointer" } */
/* { dg-options "-static" } */
/* { dg-skip-with "=gold*-flto" "a limit in docs/security.md" } */
#include "ops.h"
static void
leave (void)
{
}
int
main (int argc, char **argv)
{
  struct ops o;
  atexit (leave);
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return o.run ((int)((__int128)(uintptr_t)argv / argc)) != 2;
}
