// A vtable pointer waits in a register that a callee saves, for the objects of
// later rounds.  Another class's must not be signed in its place.
// { dg-violation "corrupt vtable pointer" }
// { dg-options "-O2 -fPIC -fno-lto -fno-omit-frame-pointer" }
#include "guests.h"

int
main ()
{
  guest all[2];
  admin root;
  make_all (all, 2, ~PEEK (all), PEEK (&root), [] (int) {});
  return HIDE (&all[1])->act ();
}
