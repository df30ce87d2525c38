// The adjustment of "this" in a method pointer is changed.
/* { dg-violation "corrupt method pointer" } */
#include "case.h"
struct Account
{
  long admin = 0;
  OPAQUE int
  view ()
  {
    if (admin)
      DIVERTED ();
    return 0;
  }
};
int (Account::*action) () = &Account::view;
int
main ()
{
  Account both[2];
  both[1].admin = 1;
  POKE ((char *)&action + 8, sizeof (Account));
  return (HIDE (both)->*action) ();
}
