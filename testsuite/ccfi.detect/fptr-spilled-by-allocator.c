/* No call lies between check and use, but the registers run out.  */
/* { dg-violation "function pointer to no valid target" } */
/* { dg-options "-O2 -fno-strict-aliasing -fno-tree-vectorize" } */
#include "ops.h"
#include "register-pressure.h"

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
  fill (&o);
  inverted = ~(uintptr_t)wanted;
  stray = STRAY_CODE ();
  return victim (&o) != 3;
}
