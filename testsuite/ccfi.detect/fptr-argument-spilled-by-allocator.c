/* The registers run out between a callback's check and the call that hands it
   to libc.  */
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
  return on_exit ((void (*) (int, void *))run, NULL) + 3;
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
