/* Unusual frames: alloca, VLA, over-aligned locals, stack arguments, varargs,
 * ms_abi.  */
#include "case.h"
#include <stdarg.h>
OPAQUE static long
touch (volatile char *p)
{
  return *p = 1;
}
OPAQUE static long
dynamic (int n)
{
  char v[n];
  return touch (v) + touch (__builtin_alloca (n));
}
OPAQUE static long
aligned (int n, long a, long b, long c, long d, long e, long f, long g)
{
  _Alignas (128) char big[200];
  char v[n];
  CHECK ((uintptr_t)HIDE (big) % 128 == 0);
  return touch (big) + touch (v) + a + b + c + d + e + f + g;
}
OPAQUE static double
sum (int n, ...)
{
  va_list ap;
  double total = 0;
  va_start (ap, n);
  while (n--)
    total += va_arg (ap, double);
  va_end (ap);
  return total;
}
OPAQUE static double
nine (double a, double b, double c, double d, double e, double f, double g,
      double h, double i)
{
  return sum (9, a, b, c, d, e, f, g, h, i) + h;
}
OPAQUE __attribute__ ((ms_abi)) static double
windows (double a, long b)
{
  return a + (double)dynamic ((int)b);
}
int
main (void)
{
  CHECK (dynamic (100) == 2);
  CHECK (aligned (9, 1, 2, 3, 4, 5, 6, 7) == 30);
  CHECK (nine (1, 2, 3, 4, 5, 6, 7, 8, 9) == 53);
  CHECK (windows (0.5, 8) == 2.5);
}
