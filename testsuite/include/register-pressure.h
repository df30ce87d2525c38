/* A stretch of code with no call, in which the registers run out.  Its bug is
   a plain store, so it needs no second thread.  */
#ifndef REGISTER_PRESSURE_H
#define REGISTER_PRESSURE_H
#include "case.h"
#define FOUR(X, v) X (v##0) X (v##1) X (v##2) X (v##3)
#define EACH(X) FOUR (X, a) FOUR (X, b) FOUR (X, c) FOUR (X, d)
#define DECLARE(v) uintptr_t v = *word;
#define CHURN(v) v = v * v + *word;
#define USE(v) sink = v;
static volatile uintptr_t sink, inverted, stray;

/* Replace each copy of ~inverted in the frame at WORD by stray.  */
__attribute__ ((always_inline)) static inline void
overwrite_under_pressure (volatile uintptr_t *word)
{
  EACH (DECLARE)
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++)
    {
      EACH (CHURN)
      word[i] ^= -(uintptr_t)(~word[i] == inverted) & (~inverted ^ stray);
    }
  EACH (USE)
}
#endif
