// A genuine vtable of an unrelated class in stock libstdc++.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
#include <stdexcept>
int
main ()
{
  make (false);
  Base *a = make (true);
  POKE (a, PEEK (new std::runtime_error ("stock")));
  POKE ((char *)a + 8, PEEK ((char *)new std::runtime_error ("text") + 8));
  use (a);
  DIVERTED ();
}
