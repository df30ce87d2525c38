/* OpenMP's own copies of an array whose length is no constant.
   Only for abi=sysv.  */
/* { dg-options "-fopenmp" } */
#include "entry.h"
int
main (void)
{
  volatile int count = 2;
  struct entry entries[count];
  entries[0] = ENTRY (1);
#pragma omp parallel num_threads(2) firstprivate(entries)
  {
    CHECK_ENTRY (*HIDE (&entries[0]));
#pragma omp task firstprivate(entries)
    CHECK_ENTRY (*HIDE (&entries[0]));
  }
}
