// An object that no constructor made.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
uintptr_t buffer[4];
int
main ()
{
  make (true);
  POKE (buffer, PEEK (make (false)));
  return use ((Base *)buffer);
}
