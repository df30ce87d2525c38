/* An index that is out of bounds reaches the callback of a large parameter,
   which is then passed on.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
struct job
{
  int (*run) (int);
  uintptr_t words[40];
};
OPAQUE static int
start (struct job job)
{
  return job.run (1);
}
OPAQUE static int
pass_on (struct job job, long index, uintptr_t word)
{
  /* Or the import's own store might come last.  */
  getpid ();
  job.words[index] = word;
  return start (job);
}
int
main (void)
{
  struct ops o;
  fill (&o);
  return pass_on ((struct job){ .run = wanted }, -1, UNWANTED ()) != 2;
}
