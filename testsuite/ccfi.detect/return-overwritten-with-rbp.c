/* The report names a function with a frame pointer, though that has left its
   return to the vault.  */
/* { dg-violation "corrupt return address.*checked at .*<take_steps>" } */
/* { dg-options "-fno-omit-frame-pointer" } */
#include "late-signing.h"
int
main (void)
{
  return take_steps ("cr");
}
