/* Hooks of several types are kept under one, and each is read back through a
   structure that has its true type.  */
#include "case.h"

typedef int (*any_hook) (void *, void *);

struct stored
{
  any_hook run;
};

struct binary
{
  int (*run) (int, double);
};

static int
add (int a, double b)
{
  return a + (int)b;
}

OPAQUE static void
keep (void *place, any_hook hook)
{
  ((struct stored *)place)->run = hook;
}

OPAQUE static int
call (const void *place)
{
  struct binary copy = *(const struct binary *)place;
  return ((const struct binary *)place)->run (1, 2) + HIDE (&copy)->run (3, 4);
}

int
main (void)
{
  void *place = malloc (sizeof (struct stored));
  keep (place, (any_hook)(void (*) (void))add);
  CHECK (call (place) == 10);
  free (place);
}
