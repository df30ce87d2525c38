/* A cast from void * must not make stray code callable.  */
/* { dg-violation "function pointer to no valid target" } */
#include "ops.h"
void *cookie;
struct ops o;
OPAQUE static void
adopt (void)
{
  o.run = (int (*) (int))cookie;
}
int
main (void)
{
  cookie = (void *)wanted;
  POKE (&cookie, STRAY_CODE ());
  adopt ();
  return o.run (1) != 2;
}
