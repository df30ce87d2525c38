/* No call lies between check and use, but the registers run out.  The bug is a
   plain store, so it needs no second thread.  */
/* { dg-violation "function pointer to no valid target" } */
/* { dg-options "-O2 -fno-strict-aliasing -fno-tree-vectorize" } */
#include "ops.h"
#define FOUR(X, v) X (v##0) X (v##1) X (v##2) X (v##3)
#define EACH(X) FOUR (X, a) FOUR (X, b) FOUR (X, c) FOUR (X, d)
#define DECLARE(v) uintptr_t v = *word;
#define CHURN(v) v = v * v + *word;
#define USE(v) sink = v;
static volatile uintptr_t sink, inverted, stray;

OPAQUE static int
victim (struct ops *o)
{
  volatile uintptr_t *word;
  __asm__ volatile ("mov %%rsp, %0" : "=r"(word)::"memory");
  int (*run) (int) = o->run;
  EACH (DECLARE)
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++)
    {
      EACH (CHURN)
      word[i] ^= -(uintptr_t)(~word[i] == inverted) & (~inverted ^ stray);
    }
  EACH (USE)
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
