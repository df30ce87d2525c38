/* The second call must not sign again.  */
/* { dg-violation "corrupt return address" } */
#include "late-signing.h"
int
main (void)
{
  return take_steps ("crc.");
}
