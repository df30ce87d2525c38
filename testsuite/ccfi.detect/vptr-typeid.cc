// typeid reads through the vtable pointer too.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
#include <typeinfo>
int
main ()
{
  Base *a = make (true);
  POKE (a, PEEK (make (false)));
  if (typeid (*a) == typeid (Unwanted))
    DIVERTED ();
}
