/* Under copies=typed, an untyped copy cannot move a valid pointer to another
   slot, and a typed one still can.  */
/* { dg-violation "corrupt function pointer .*<unwanted>" } */
/* { dg-options "-fplugin-arg-ccfi-copies=typed" } */
#include "ops.h"
OPAQUE static void
copy (void *to, const void *from, size_t size)
{
  memcpy (to, from, size);
}
int
main (void)
{
  static struct ops twin;
  struct ops o;
  fill (&o);
  memcpy (&twin, &o, sizeof o);
  if (HIDE (&twin)->run (1) != 2)
    return 1;
  copy (&o, &decoy, sizeof o);
  return o.run (1) != 2;
}
