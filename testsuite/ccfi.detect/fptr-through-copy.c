/* Copying a corrupt structure must not make its callback valid.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
OPAQUE static void
assign (struct ops *to, const struct ops *from)
{
  *to = *from;
}
OPAQUE static void
copy (void *to, const void *from, size_t n)
{
  memcpy (to, from, n);
}
int
main (void)
{
  struct ops a, b, c;
  fill (&a);
  POKE (&a.run, UNWANTED ());
  assign (&b, &a);
  copy (&c, &b, sizeof b);
  return c.run (1) != 2;
}
