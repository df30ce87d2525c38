/* A callback that is read under another type, and then passed on and stored.
 */
#include "case.h"

struct stored
{
  long (*run) (int);
};
struct used
{
  long (*run) (long, long);
};

static long
seven (int n)
{
  return n ? 7 : 0;
}

OPAQUE static long
call (long (*run) (long, long))
{
  return run (1, 2);
}

OPAQUE static void
keep (struct used *to, long (*run) (long, long))
{
  to->run = run;
}

int
main (void)
{
  struct stored first = { seven };
  struct used second;
  keep (&second, HIDE ((struct used *)&first)->run);
  CHECK (call (HIDE (&second)->run) == 7);
}
