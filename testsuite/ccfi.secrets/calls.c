/* A gate takes and returns what any function does.  */
/* { dg-options "-Wno-psabi" } */
#include "secrets.h"

#include <complex.h>

typedef float vector __attribute__ ((vector_size (16)));
struct pair
{
  long first, second;
};
struct mixed
{
  double real;
  int whole;
};
struct reals
{
  double first, second;
};
struct __attribute__ ((aligned (64))) large
{
  long words[40];
};

#define ECHO(name, type)      \
  GATE type name (type value) \
  {                           \
    return value;             \
  }
ECHO (echo_char, signed char)
ECHO (echo_int, int)
ECHO (echo_wide, __int128)
ECHO (echo_float, float)
ECHO (echo_long_double, long double)
ECHO (echo_complex, double complex)
ECHO (echo_long_complex, long double complex)
ECHO (echo_vector, vector)
ECHO (echo_pair, struct pair)
ECHO (echo_mixed, struct mixed)
ECHO (echo_reals, struct reals)

GATE static struct large
echo_large (int before, struct large value, long double after)
{
  CHECK ((uintptr_t)HIDE (&value) % 64 == 0);
  value.words[0] = before + (long)after;
  return value;
}

GATE static double
many (int a, int b, int c, int d, int e, int f, int g, double h, double i,
      double j, double k, double l, double m, double n, double o, double p)
{
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + h + 2 * i + 3 * j
	 + 4 * k + 5 * l + 6 * m + 7 * n + 8 * o + 9 * p;
}

static int counter SECRET = 7;
static const char word[] SECRET = "sesame";
static int (*callback) (int) SECRET = echo_int;

GATE static int
nest (int depth)
{
  static int calls SECRET;
  volatile char room[1000] SECRET = { 1 };
  calls++;
  if (!depth)
    return callback (counter++) + word[1] + calls;
  int inner = nest (depth - 1);
  return inner + room[0];
}

int
main (void)
{
  CHECK (echo_char (-3) == -3 && HIDE (echo_int) (-5) == -5);
  CHECK (echo_wide ((__int128)-9 * ((__int128)1 << 70)) >> 70 == -9);
  CHECK (echo_float (1.5F) == 1.5F);
  /* A leak on the x87's stack would show by the ninth.  */
  for (int i = 0; i < 20; i++)
    CHECK (echo_long_double (2.5L) == 2.5L
	   && echo_long_complex (1 + 2 * I) == 1 + 2 * I);
  CHECK (echo_complex (3 + 4 * I) == 3 + 4 * I);
  CHECK (echo_vector ((vector){ 1, 2, 3, 4 })[3] == 4);
  CHECK (echo_pair ((struct pair){ 1, -2 }).second == -2);
  struct mixed mixed = echo_mixed ((struct mixed){ 0.5, -6 });
  CHECK (mixed.real == 0.5 && mixed.whole == -6);
  CHECK (echo_reals ((struct reals){ 1, 2 }).second == 2);
  struct large large = echo_large (1, (struct large){ { [39] = 8 } }, 2);
  CHECK (large.words[0] == 3 && large.words[39] == 8);
  CHECK (many (1, 2, 3, 4, 5, 6, 7, 1, 2, 3, 4, 5, 6, 7, 8, 9) == 140 + 285);
  CHECK (nest (3000) == 7 + 'e' + 3001 + 3000);
  CHECK (CLOSED (&counter) && CLOSED (word));
  return 0;
}
