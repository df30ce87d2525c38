// The vtable index in a pointer to a virtual member is changed.
/* { dg-violation "corrupt method pointer" } */
#include "case.h"
struct Account
{
  virtual int
  view ()
  {
    return 0;
  }
  virtual int
  erase ()
  {
    DIVERTED ();
    return 1;
  }
};
int (Account::*action) ();
OPAQUE static void
fill ()
{
  action = &Account::view;
}
int
main ()
{
  Account *a = HIDE (new Account);
  fill ();
  POKE (&action, PEEK (&action) + 8);
  return (a->*action) ();
}
