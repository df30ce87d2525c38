/* Threaded code keeps its labels in writable memory.  */
/* { dg-violation "corrupt target of a goto" } */
#include "case.h"
OPAQUE static int
run (void **next)
{
  static void *const steps[] = { &&add, &&end };
  int sum = 0;
  if (!next[0])
    return memcpy (next, steps, sizeof steps) == NULL;
  goto **next++;
add:
  sum += 5;
  goto **next++;
end:
  return sum;
}
int
main (void)
{
  void *program[2] = { 0 };
  run (program);
  CHECK (run (program) == 5);
  POKE (&program[1], STRAY_CODE ());
  return run (program);
}
