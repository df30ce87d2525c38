// A base's constructor is given a writable table of vtable pointers.
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
struct Top
{
  long pad;
};
struct Middle : virtual Top
{
  OPAQUE __attribute__ ((used))
  Middle ()
  {
  }
  virtual int
  run ()
  {
    return 0;
  }
};
struct Evil : Middle
{
  int
  run () override
  {
    DIVERTED ();
    return 1;
  }
};
void construct_base (void *object,
		     const uintptr_t *table) __asm__ ("construct_base_alias");
__asm__ (".set construct_base_alias, _ZN6MiddleC2Ev");
int
main ()
{
  uintptr_t object[4] = {}, table[2] = { PEEK (new Evil) };
  construct_base (object, table);
  return HIDE ((Middle *)object)->run ();
}
