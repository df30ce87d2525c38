// The old vtable pointer is put back into a destroyed object.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
int
main ()
{
  make (true);
  Base *b = make (false);
  uintptr_t old = PEEK (b);
  b->~Base ();
  POKE (b, old);
  return use (b);
}
