/* A few frames for gdb to walk.  With an argument, a callback is corrupt.  */
#include "ops.h"
OPAQUE static int
inner (struct ops *o, int n)
{
  volatile char room[n];
  room[0] = 1;
  return o->run (room[0]) + 1;
}
OPAQUE static int
middle (struct ops *o, int n)
{
  return n ? inner (o, n) + n : 0;
}
OPAQUE static int
outer (struct ops *o)
{
  int total = 0;
  for (int i = 0; i < 100; i++)
    total += middle (o, i);
  return total;
}
int
main (int argc, char **argv)
{
  struct ops o;
  (void)argv;
  fill (&o);
  if (argc > 1)
    POKE (&o.run, UNWANTED ());
  return !outer (&o);
}
