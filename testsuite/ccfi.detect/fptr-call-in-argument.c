/* The callback is loaded before the arguments, and waits across their calls.
   Its replacement would pass the loose check.  */
/* { dg-options "-fno-omit-frame-pointer" } */
/* { dg-violation "corrupt function pointer .* in a spill" } */
#include "ops.h"
#include "stack-bug.h"
OPAQUE static int
victim (struct ops *o, uintptr_t inverted)
{
  return o->run (overwrite_on_stack (inverted, UNWANTED ()));
}
int
main (void)
{
  static struct ops o;
  fill (&o);
  return victim (&o, ~PEEK (&o.run)) != 1;
}
