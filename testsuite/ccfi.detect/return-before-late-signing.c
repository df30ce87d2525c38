/* The signing must take the address from the register, not from its slot.  */
/* { dg-violation "corrupt return address" } */
#include "late-signing.h"
int
main (void)
{
  return take_steps ("rc");
}
