// A redirected memcpy carries a valid vtable pointer into another class.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
struct Stranger
{
  virtual int
  run ()
  {
    DIVERTED ();
    return 1;
  }
};
OPAQUE static void
copy (void *to, const void *from, size_t size)
{
  memcpy (to, from, size);
}
int
main ()
{
  Base *a = make (true);
  make (false);
  copy (a, new Stranger, sizeof (void *));
  return use (a);
}
