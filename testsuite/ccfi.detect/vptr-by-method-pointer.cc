// So does a call through a pointer to a virtual method.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
int (Base::*action) () = &Base::run;
int
main ()
{
  Base *a = make (true);
  POKE (a, PEEK (make (false)));
  return (a->*action) ();
}
