/* The report needs more room than the handler's stack has.  */
/* { dg-violation "corrupt function pointer .* in job.run" } */
#include "smallest-stack.h"

static struct job
{
  void (*run) (void);
} job;

static void
handler (int number)
{
  (void)number;
  HIDE (&job)->run ();
}

int
main (void)
{
  handle_on_smallest_stack (SIGUSR1, handler);
  POKE (&job.run, STRAY_CODE ());
  return raise (SIGUSR1);
}
