/* Checks are merged only if the value has stayed in a register.  */
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
struct shape
{
  virtual int
  sides ()
  {
    return 3;
  }
};
static uintptr_t fake[4];
OPAQUE static int
twice (shape *object)
{
  int first = object->sides ();
  POKE (object, fake);
  return first + object->sides ();
}
int
main ()
{
  static shape object;
  fake[0] = STRAY_CODE ();
  return twice (&object);
}
