/* Whether addresses take 16 values about evenly.  */
#ifndef SPREAD_H
#define SPREAD_H
#include "case.h"

enum
{
  DRAWS = 16000
};

/* Each count has a mean of 1000 and a deviation of 31, so a sound generator
   fails less than once in 10^10 runs.  */
static inline int
evenly_spread (uintptr_t (*draw) (void), uintptr_t step)
{
  int counts[16] = { 0 };
  for (int i = 0; i < DRAWS; i++)
    {
      uintptr_t address = draw ();
      CHECK (address % step == 0);
      counts[address / step % 16]++;
    }
  for (int i = 0; i < 16; i++)
    if (abs (counts[i] - DRAWS / 16) > 240)
      return 0;
  return 1;
}
#endif
