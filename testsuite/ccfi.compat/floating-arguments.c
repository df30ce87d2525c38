/* More floating-point arguments than either ABI has registers for.  */
/* Only GCC can parse this.  */
#include "case.h"
#include <complex.h>
#include <math.h>
#include <stdarg.h>

struct pair
{
  double a, b;
};
struct mixed
{
  long n;
  float x;
};
typedef float quad __attribute__ ((vector_size (16)));

OPAQUE static double
nine (double a, double b, double c, double d, double e, double f, double g,
      double h, double i)
{
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

OPAQUE static double
reversed (double a, double b, double c, double d, double e, double f, double g,
	  double h, double i)
{
  return nine (i, h, g, f, e, d, c, b, a);
}

/* The pair does not fit in the one register that is left; what follows does.
 */
OPAQUE static double
straddle (double a, struct pair p, struct pair q, struct mixed m, quad v,
	  double complex z)
{
  return a + p.b + q.a + q.b + m.n + m.x + v[3] + cimag (z * z);
}

OPAQUE static double
variadic (double named, const char *kinds, ...)
{
  va_list original, list;
  va_start (original, kinds);
  va_copy (list, original);
  for (; *kinds; kinds++)
    named = 2 * named
	    + (*kinds == 'p'   ? va_arg (list, struct pair).b
	       : *kinds == 'i' ? va_arg (list, int)
			       : va_arg (list, double));
  va_end (list);
  va_end (original);
  return named;
}

OPAQUE static double
after_five (double a, double b, double c, double d, double e, ...)
{
  va_list list;
  va_start (list, e);
  double next = va_arg (list, double);
  va_end (list);
  return a + b + c + d + 10 * e + 100 * next;
}

OPAQUE __attribute__ ((ms_abi)) static double
foreign (double a, double b, double c, double d, double e)
{
  return nine (a, b, c, d, e, 0, 0, 0, 1) + 1;
}

OPAQUE static double
forwarded (double a, double b, double c, double d, double e, double f,
	   double g, double h, double i)
{
#if __GNUC__ == 12 && defined __CCFI_PINNED__
  /* That refuses the built-in; see version.exp.  */
  return nine (a, b, c, d, e, f, g, h, i);
#else
  __builtin_return (
      __builtin_apply ((void (*) ())nine, __builtin_apply_args (), 40));
#endif
}

int
main (void)
{
  struct pair p = { 1, 2 }, q = { 3, 4 };
  CHECK (reversed (9, 8, 7, 6, 5, 4, 3, 2, 1) == 285);
  CHECK (forwarded (1, 2, 3, 4, 5, 6, 7, 8, 9) == 285);
  CHECK (straddle (1, p, q, (struct mixed){ 5, 6 }, (quad){ 0, 0, 0, 7 },
		   2 + 3 * I)
	 == 40);
  CHECK (variadic (1, "ddpdidpdd", 1., 0., p, 1., 3, 0., q, 1., 5.) == 999);
  CHECK (after_five (1, 1, 1, 1, 2, 3.) == 324);
  CHECK (foreign (1, 1, 1, 1, 1) == 25);
  CHECK (fma (*HIDE (&p.b), 3, 4) == 10);

  char text[64];
  snprintf (text, sizeof text, HIDE ("%g %g %g %g %g %g %g %g %g %d"), 1., 2.,
	    3., 4., 5., 6., 7., 8., 9., 10);
  CHECK (strcmp (text, "1 2 3 4 5 6 7 8 9 10") == 0);
}
/* { dg-options "-Wl,--no-as-needed -lm" } */
