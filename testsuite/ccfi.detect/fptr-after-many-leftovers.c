/* Copies of leftovers have used up their stubs, and the report still comes. */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
OPAQUE static int (*get (struct ops *o)) (int)
{
  return o->run;
}
int
main (void)
{
  struct ops o;
  fill (&o);
  for (uintptr_t i = 0; i < 5000; i++)
    {
      POKE (&o.run, (uintptr_t)&o + i);
      CHECK (get (&o));
    }
  POKE (&o.run, UNWANTED ());
  return get (&o) (1);
}
