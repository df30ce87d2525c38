/* The function has a call, but this path does not reach it.  */
/* { dg-violation "corrupt return address" } */
#include "late-signing.h"
int
main (void)
{
  CHECK (take_steps ("c.c") == 2 && take_steps ("..") == 0);
  return take_steps (".r.");
}
