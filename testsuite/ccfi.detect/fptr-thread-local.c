/* A thread-local callback is overwritten before its first use.  */
/* { dg-violation "corrupt function pointer .* in hook at" } */
#include "ops.h"
static _Thread_local int (*hook) (int) = wanted;
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&hook, UNWANTED ());
  return hook (1) != 2;
}
