// Makes as many calls of each kind as its argument says.
#include "victims.h"

OPAQUE int
use (task *job, shape *object)
{
  return job->run (object->run (0));
}

static int
predecessor (int n)
{
  return n - 1;
}

int
main (int, char **argv)
{
  shape *object = make_square ();
  for (int i = atoi (argv[1]); i; i--)
    {
      task first, job;
      fill_task (&first);
      copy_task (&job, &first);
      CHECK (use (&job, object) == 2);
      job.run = predecessor;
      CHECK (use (&job, object) == 0);
    }
}
