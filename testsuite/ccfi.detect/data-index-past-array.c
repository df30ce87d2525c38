/* A store one past an array does not sign the member after it.  */
/* { dg-violation "corrupt protected data 0x0 in credentials.uid" } */
#include "case.h"
#include <ccfi.h>
struct __attribute__ ((ccfi_protected)) credentials
{
  unsigned groups[4];
  unsigned uid;
};
OPAQUE static void
set_group (struct credentials *who, int index, unsigned group)
{
  who->groups[index] = group;
}
int
main (void)
{
  struct credentials who = { { 0 }, 1000 };
  set_group (&who, 4, 0);
  if (HIDE (&who)->uid == 0)
    DIVERTED ();
}
