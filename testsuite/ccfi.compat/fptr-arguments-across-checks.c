/* A call's arguments wait in their registers while its target is checked, on
   the quick path and on the slow one.  */
#include "case.h"

typedef long (*callback) (long, long, long, long, long, long, double);
struct typed
{
  callback call;
};
union loose
{
  callback call;
  long number;
};

OPAQUE static long
digits (long a, long b, long c, long d, long e, long f, double g)
{
  return (((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10
	 + (long)g;
}

static struct typed *volatile typed;
static union loose *volatile loose;
static const struct typed constant[] = { { digits }, { 0 } };

#define FORWARDER(name, target)                                            \
  OPAQUE static long name (long a, long b, long c, long d, long e, long f, \
			   double g)                                       \
  {                                                                        \
    return (target)(a, b, c, d, e, f, g);                                  \
  }

FORWARDER (by_tag, typed->call)
FORWARDER (by_loose_check, loose->call)
FORWARDER (by_constant, HIDE (constant)->call)

/* The check or the store is itself the tail call here.  */
OPAQUE static callback
fetch (const struct typed *from)
{
  return from->call;
}

int
main (void)
{
  typed = malloc (sizeof *typed);
  loose = malloc (sizeof *loose);
  typed->call = digits;
  loose->number = (long)digits;
  /* The second round finds the verdicts of the first.  */
  for (int round = 0; round < 2; round++)
    {
      CHECK (by_tag (1, 2, 3, 4, 5, 6, 7) == 1234567);
      CHECK (by_loose_check (1, 2, 3, 4, 5, 6, 7) == 1234567);
      CHECK (by_constant (1, 2, 3, 4, 5, 6, 7) == 1234567);
      CHECK (fetch (typed) == digits);
    }
}
