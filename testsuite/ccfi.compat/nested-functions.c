/* Nested functions take their static chain in r10 and are called through stack
 * trampolines.  */
/* { dg-options "-Wl,-z,execstack" } */
/* Only GCC can parse this.  */
#include "case.h"
struct job
{
  int (*run) (int);
};
OPAQUE static int
start (struct job *job)
{
  return job->run (1);
}
int
main (int argc, char **argv)
{
  (void)argv;
  OPAQUE int add (int n)
  {
    return getpid () ? n + argc : 0;
  }
  struct job job = { add };
  CHECK (add (2) == 3 && start (&job) == 2);
}
