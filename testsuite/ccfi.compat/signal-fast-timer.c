/* A timer of 10 microseconds leaves the program time to work.  Its handler
   sets it again, so that the test ends on a machine where a signal takes
   longer.  */
#include "entry.h"
#include <signal.h>
static volatile long ticks;

static void
tick (int number)
{
  (void)number;
  ualarm (++ticks < 5000 ? 10 : 0, 0);
}

int
main (void)
{
  static struct entry entry;
  signal (SIGALRM, tick);
  tick (0);
  for (int i = 0; ticks < 5000; i++)
    {
      *HIDE (&entry) = ENTRY (i % 100);
      CHECK_ENTRY (*HIDE (&entry));
    }
}
