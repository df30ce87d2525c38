/* Callbacks from each kind of source are chosen among, and wait across calls
   before they are called, stored, passed on or returned.  */
#include "entry.h"
#include <setjmp.h>
typedef int (*callback) (int);
static struct entry entries[2] = { { 0, twice }, { 1, thrice } }, kept;
static union
{
  callback run;
  uintptr_t bits;
} loose;
static jmp_buf again;

OPAQUE static void
wait_here (void)
{
}
OPAQUE static int
call_if (int wanted, callback run)
{
  return wanted ? run (1) : 0;
}
OPAQUE static callback
choose (int which, struct entry *e, callback given)
{
  callback run = which == 0 ? e->run : which == 1 ? given : loose.run;
  wait_here ();
  kept.run = run;
  wait_here ();
  return run;
}
/* Only GCC can parse this without an error about the unset variable.  */
OPAQUE static int
sometimes_set (int set, struct entry *e)
{
  callback run;
  if (set)
    run = e->run;
  wait_here ();
  return call_if (set, run);
}
OPAQUE static int
swap_in_loop (struct entry *e, int rounds)
{
  int sum = 0;
  for (callback a = e[0].run, b = e[1].run; rounds--;)
    {
      callback first = a;
      sum += a (1);
      a = b;
      b = rounds == 2 ? e[1].run : first;
    }
  return sum;
}
OPAQUE static int
across_setjmp (struct entry *e)
{
  callback run = e->key ? e->run : twice;
  if (!setjmp (again))
    longjmp (again, 1);
  return run (1);
}
int
main (void)
{
  loose.bits = (uintptr_t)twice + 1;
  CHECK (choose (0, &entries[1], NULL) (1) == 3 && kept.run (1) == 3);
  CHECK (choose (1, NULL, twice) (1) == 2);
  CHECK ((uintptr_t)choose (2, NULL, NULL) == loose.bits);
  CHECK (PEEK (&kept.run) == loose.bits);
  CHECK (sometimes_set (0, NULL) == 0 && sometimes_set (1, entries) == 2);
  CHECK (swap_in_loop (entries, 5) == 2 + 3 + 2 + 3 + 3);
  CHECK (across_setjmp (&entries[1]) == 3);
}
