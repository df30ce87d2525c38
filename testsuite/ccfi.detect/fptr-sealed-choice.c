/* A callback is chosen, waits across a call, and is then returned.  Its
   replacement would pass the loose check.  */
/* { dg-options "-fno-omit-frame-pointer" } */
/* { dg-violation "corrupt function pointer .* in a spill" } */
#include "ops.h"
#include "stack-bug.h"
#include <sched.h>
typedef int (*callback) (int);
static volatile int twice = 2;
static uintptr_t inverted;
OPAQUE static callback
choose (struct ops *o, callback other)
{
  callback run = other;
  for (int i = 0; i < twice; i++)
    {
      if (i == 1)
	run = o->run;
      sched_yield ();
    }
  overwrite_on_stack (inverted, UNWANTED ());
  return run;
}
int
main (void)
{
  static struct ops o;
  fill (&o);
  inverted = ~PEEK (&o.run);
  return choose (&o, NULL) (1) != 2;
}
