// A libstdc++ that is linked in is no stock code.
/* { dg-violation "corrupt vtable pointer" } */
/* { dg-options "-static" } */
#include "shapes.h"
#include <iostream>
int
main ()
{
  Base *a = make (true), *b = make (false);
  std::cout << std::flush;
  POKE (a, PEEK (b));
  return use (a);
}
