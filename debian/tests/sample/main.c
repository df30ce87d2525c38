/* With an argument it overwrites a callback, and exits with 42 if it can.  */

#include <stdlib.h>

int sample_run (void);

static int
diverted (void)
{
  exit (42);
}

int (*callback) (void) = sample_run;

int
main (int argc, char **argv)
{
  (void)argv;
  if (argc > 1)
    __asm__ volatile ("mov %1, (%0)"
		      :
		      : "r"(&callback), "r"(diverted)
		      : "memory");
  return callback ();
}
