/* Tail calls stay tail calls: this would overflow the stack otherwise.  */
/* { dg-options "-O2" } */
#include "case.h"
OPAQUE static long pong (long n, long a, long b, long c, long d, long e);
OPAQUE static void
work (void)
{
  __asm__ volatile ("");
}
long (*volatile next) (long, long, long, long, long, long) = pong;
OPAQUE static long
ping (long n, long a, long b, long c, long d, long e)
{
  work ();
  return n ? next (n - 1, a, b, c, d, e) : a + b + c + d + e;
}
static long
pong (long n, long a, long b, long c, long d, long e)
{
  return ping (n, b, c, d, e, a);
}
int
main (void)
{
  CHECK (ping (5000000, 1, 2, 3, 4, 5) == 15);
}
