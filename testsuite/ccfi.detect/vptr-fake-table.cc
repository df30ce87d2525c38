// An object is given a table in writable memory.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
uintptr_t fake[4];
int
main ()
{
  Base *a = make (true);
  make (false);
  POKE (&fake[0], STRAY_CODE ());
  POKE (a, fake);
  return use (a);
}
