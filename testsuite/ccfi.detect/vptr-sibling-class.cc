// An object is given the genuine vtable of a sibling class.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
int
main ()
{
  Base *a = make (true), *b = make (false);
  POKE (a, PEEK (b));
  return use (a);
}
