// An object with a trivial destructor is called after its deletion.
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
struct Job
{
  virtual int
  run ()
  {
    DIVERTED ();
    return 1;
  }
};
OPAQUE static void
finish (Job *job)
{
  delete job;
}
int
main ()
{
  Job *job = HIDE (new Job);
  uintptr_t old = PEEK (job);
  finish (job);
  POKE (job, old);
  return HIDE (job)->run ();
}
