// The vtable's entry is loaded before the arguments, and waits across their
// calls.  Its replacement would pass the loose check.
/* { dg-options "-fno-omit-frame-pointer" } */
/* { dg-violation "corrupt function pointer .* in a spill" } */
#include "stack-bug.h"
struct Base
{
  virtual int run (int n);
};
OPAQUE int
Base::run (int n)
{
  return n;
}
OPAQUE static void
unwanted ()
{
  DIVERTED ();
}
OPAQUE static int
victim (Base *object, uintptr_t inverted)
{
  return object->run (overwrite_on_stack (inverted, (uintptr_t)unwanted));
}
int
main ()
{
  Base *object = new Base;
  return victim (object, ~PEEK (PEEK (object)));
}
