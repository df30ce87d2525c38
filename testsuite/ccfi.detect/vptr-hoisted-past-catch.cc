// As vptr-hoisted-constant.cc, in a loop that catches an exception.
// { dg-violation "corrupt vtable pointer" }
// { dg-options "-O2 -fPIC -fno-lto -fno-omit-frame-pointer" }
#include "guests.h"

OPAQUE static void
may_throw (int i)
{
  if (i == 0)
    throw i;
}
int
main ()
{
  guest all[2];
  admin root;
  make_all (all, 2, ~PEEK (all), PEEK (&root), [] (int i) {
    try
      {
	may_throw (i);
      }
    catch (int)
      {
	return;
      }
  });
  return HIDE (&all[1])->act ();
}
