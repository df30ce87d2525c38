// Loops that store constants, which GCC keeps in registers across their calls,
// and an argument.
#include "case.h"

struct shape
{
  virtual ~shape () = default;
};
struct job
{
  int (*run) (int);
};

OPAQUE int
next (int n)
{
  return n + 1;
}

OPAQUE static void
assign (job *to, int (*run) (int))
{
  to->run = run;
}

int
main ()
{
  for (int i = 0; i < 100; i++)
    delete HIDE (new shape);
  job jobs[100];
  for (job &each : jobs)
    each.run = next;
  for (job &each : jobs)
    assign (&each, next);
}
