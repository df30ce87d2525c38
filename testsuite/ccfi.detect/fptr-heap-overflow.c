/* memcpy of outside bytes runs over a callback.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static void
set_name (struct ops *o, const void *bytes, size_t n)
{
  memcpy (o, bytes, n);
}
int
main (void)
{
  struct ops *o = malloc (sizeof *o);
  uintptr_t input[3] = { 0 };
  fill (o);
  POKE (&input[2], UNWANTED ());
  set_name (o, input, sizeof input);
  return o->run (1) != 2;
}
