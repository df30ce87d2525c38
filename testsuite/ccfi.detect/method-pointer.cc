// A pointer to a member function is replaced by another of its type.
/* { dg-violation "corrupt method pointer" } */
#include "case.h"
struct Account
{
  OPAQUE int
  view ()
  {
    return 0;
  }
  OPAQUE int
  erase ()
  {
    DIVERTED ();
    return 1;
  }
};
int (Account::*action) (), (Account::*decoy) ();
OPAQUE static void
fill ()
{
  action = &Account::view;
  decoy = &Account::erase;
}
int
main ()
{
  Account a;
  fill ();
  POKE (&action, PEEK (&decoy));
  return (a.*action) ();
}
