// In this model a hoisted vtable pointer cannot be loaded again.  A forged one
// fails the loose check, even where function pointers have no protection.
// { dg-violation "vtable pointer" }
// { dg-options "-O2 -fPIC -mcmodel=large -fno-lto -fno-omit-frame-pointer -fplugin-arg-ccfi-protect=vptr" }
#include "saved-registers.h"

#include <new>

struct guest
{
  virtual int
  act ()
  {
    return 0;
  }
};
OPAQUE static void
make_all (guest *all, int count, uintptr_t inverted, uintptr_t other)
{
  for (int i = 0; i < count; i++)
    {
      new (&all[i]) guest;
      replace_saved_register (inverted, other);
    }
}
int
main ()
{
  static uintptr_t forged[4];
  guest all[2];
  POKE (forged + 2, STRAY_CODE ());
  make_all (all, 2, ~PEEK (all), (uintptr_t)(forged + 2));
  return HIDE (&all[1])->act ();
}
