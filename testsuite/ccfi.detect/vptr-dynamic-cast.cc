// libstdc++ reads the vtable pointer for dynamic_cast, unchecked.
/* { dg-violation "corrupt vtable pointer .* for _ZTV4Base" } */
#include "shapes.h"
int
main ()
{
  Base *a = make (true);
  POKE (a, PEEK (make (false)));
  if (dynamic_cast<Unwanted *> (a))
    DIVERTED ();
}
