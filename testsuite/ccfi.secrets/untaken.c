/* A use of a secret that is not reached is not made.  */
#include "secrets.h"

static long key SECRET = 9;
static struct
{
  long first, second;
} pair SECRET = { 1, 2 };
static long plain = 5;

OPAQUE static long
pick (int keyed, long other)
{
  return keyed ? key : other;
}

static long
fetch (int keyed, const long *place, long other)
{
  return keyed ? *place : other;
}

OPAQUE static long
sum (const int *keyed, int count)
{
  long total = 0;
  for (int i = 0; i < count; i++)
    {
      total += fetch (keyed[i], &pair.second, i);
      if (keyed[i] > 1)
	key++;
    }
  return total + *(keyed[0] ? &pair.first : &plain);
}

GATE static long
inside (const int *keyed)
{
  return pick (1, 0) + sum (keyed, 2);
}

int
main (void)
{
  static const int never[40], always[] = { 1, 1 };
  CHECK (pick (0, 3) == 3 && sum (never, 40) == 785);
  CHECK (inside (always) == 9 + 5);
  return 0;
}
