// As vptr-hoisted-constant.cc, in a loop that catches an exception.
// { dg-violation "corrupt vtable pointer" }
// { dg-options "-O2 -fPIC -fno-lto -fno-omit-frame-pointer" }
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
struct admin : guest
{
  int
  act () override
  {
    DIVERTED ();
    return 1;
  }
};
OPAQUE static void
may_throw (int i)
{
  if (i == 0)
    throw i;
}
OPAQUE static void
make_all (guest *all, int count, uintptr_t inverted, uintptr_t other)
{
  for (int i = 0; i < count; i++)
    {
      new (&all[i]) guest;
      replace_saved_register (inverted, other);
      try
	{
	  may_throw (i);
	}
      catch (int)
	{
	  continue;
	}
    }
}
int
main ()
{
  guest all[2];
  admin root;
  make_all (all, 2, ~PEEK (all), PEEK (&root));
  return HIDE (&all[1])->act ();
}
