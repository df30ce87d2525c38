/* A spilled target is replaced by a function that has passed as another type.
 */
/* { dg-violation "function pointer to no valid target" } */
/* { dg-options "-O2 -fno-strict-aliasing -fno-tree-vectorize" } */
#include "ops.h"
#include "register-pressure.h"

static volatile int armed;

OPAQUE static double
other (const char *text)
{
  if (armed)
    DIVERTED ();
  return !text;
}

OPAQUE static int
victim (struct ops *o)
{
  volatile uintptr_t *word;
  __asm__ volatile ("mov %%rsp, %0" : "=r"(word)::"memory");
  int (*run) (int) = o->run;
  overwrite_under_pressure (word);
  return run (1) + 1;
}

int
main (void)
{
  static struct ops o;
  static double (*volatile loose) (const char *) = other;
  fill (&o);
  for (int round = 0; round < 3; round++)
    CHECK (loose ("") == 0 && victim (&o) == 3);
  inverted = ~(uintptr_t)wanted;
  stray = PEEK (&loose);
  armed = 1;
  return victim (&o) != 3;
}
