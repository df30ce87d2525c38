/* Every path through functions that call only on some: in loops, with
   exceptions, before tail calls, and with the vector registers in use.  */
#include "case.h"

static int (*volatile callback) (int);

OPAQUE static int
increment (int n)
{
  return n + 1;
}

OPAQUE static void
raise_if (bool condition)
{
  if (condition)
    throw 7;
}

OPAQUE static int
in_loop (unsigned path)
{
  volatile int count = 0;
  for (; path; path >>= 1)
    if (path & 1)
      count = callback (count);
  return count;
}

OPAQUE static int
before_tail_call (unsigned path)
{
  volatile int count[40];
  count[0] = 0;
  if (path & 1)
    count[0] = increment (count[0]);
  if (path & 2)
    count[0] = increment (count[0]);
  return path & 4 ? callback (count[0]) : count[0];
}

OPAQUE static int
with_handler (unsigned path)
{
  volatile int count = 0;
  for (; path; path >>= 2)
    try
      {
	if (path & 1)
	  raise_if (path & 2);
      }
    catch (int)
      {
	count = count + 1;
      }
  return count;
}

OPAQUE static double
with_vectors (unsigned path, double a, double b, double c, double d, double e)
{
  volatile double sum = 0;
  for (; path; path >>= 1)
    sum = sum + (path & 1 ? increment (int (a * b)) : c * d - e);
  return sum;
}

/* The copy and the store go to libccfi's light routines.  */
OPAQUE static int
with_light_calls (unsigned path, void *to, const void *from, size_t size)
{
  static int (*slot) (int);
  if (path & 1)
    slot = increment;
  if (path & 2)
    memcpy (to, from, size);
  return path & 4 && slot ? slot (1) + 1 : 3;
}

int
main ()
{
  callback = increment;
  int (*from[2]) (int) = { increment, increment }, (*to[2]) (int) = {};
  for (unsigned path = 0; path < 256; path++)
    {
      int ones = __builtin_popcount (path);
      int zeros = path ? 32 - __builtin_clz (path) - ones : 0;
      CHECK (in_loop (path) == ones);
      CHECK (before_tail_call (path) == __builtin_popcount (path & 7));
      CHECK (with_handler (path)
	     == __builtin_popcount (path & path >> 1 & 0x55));
      CHECK (with_vectors (path, 2, 3, 4, 5, 6) == 7 * ones + 14 * zeros);
      CHECK (with_light_calls (path, to, from, sizeof from) == 3);
    }
  CHECK (HIDE (&to[1])[0](1) == 2);
}
