// The class is this file's, so stock code in the process changes nothing, also
// for a call through a method pointer.
/* { dg-violation "corrupt vtable pointer .* for _ZTV3Own" } */
#include "case.h"
extern "C" int stock_nothing ();
struct Own
{
  virtual int
  run ()
  {
    return 0;
  }
};
struct Sibling : Own
{
  int
  run () override
  {
    DIVERTED ();
    return 1;
  }
};
OPAQUE static int
victim (Own *object, int (Own::*method) ())
{
  return (object->*method) ();
}
int
main ()
{
  Own *object = new Own;
  POKE (object, PEEK (new Sibling));
  return victim (object, &Own::run) + stock_nothing ();
}
