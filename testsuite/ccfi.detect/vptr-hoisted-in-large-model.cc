// In this model a hoisted vtable pointer cannot be loaded again.  A forged one
// fails the loose check, even where function pointers have no protection.
// { dg-violation "vtable pointer" }
// { dg-options "-O2 -fPIC -mcmodel=large -fno-lto -fno-omit-frame-pointer -fplugin-arg-ccfi-protect=vptr" }
#include "guests.h"

int
main ()
{
  static uintptr_t forged[4];
  guest all[2];
  POKE (forged + 2, STRAY_CODE ());
  make_all (all, 2, ~PEEK (all), (uintptr_t)(forged + 2), [] (int) {});
  return HIDE (&all[1])->act ();
}
