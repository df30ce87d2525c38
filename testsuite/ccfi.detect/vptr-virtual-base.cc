// The offset of a virtual base is read through the vtable pointer too.
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
struct Top
{
  long allowed = 0;
};
struct Middle : virtual Top
{
  long payload = 1;
};
long fake[4] = { 8, 8, 8, 8 };
OPAQUE static long
allowed (Middle *m)
{
  return HIDE (m)->allowed;
}
int
main ()
{
  Middle *m = new Middle;
  POKE (m, &fake[3]);
  if (allowed (m))
    DIVERTED ();
}
