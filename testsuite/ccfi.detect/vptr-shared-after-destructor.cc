// A destructor drops the pointer that it shares with a virtual base too.
/* { dg-violation "corrupt vtable pointer" } */
/* { dg-options "-fno-lifetime-dse" } */
#include "case.h"
#include <new>
struct interface
{
  virtual void run () = 0;
};
struct whole : virtual interface
{
  void
  run () override
  {
    DIVERTED ();
  }
  OPAQUE ~whole ()
  {
  }
};
int
main ()
{
  whole *object = new (malloc (sizeof (whole))) whole;
  interface *stale = HIDE ((interface *)object);
  object->~whole ();
  HIDE (stale)->run ();
}
