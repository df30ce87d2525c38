/* libgomp copies the variables of a task.  */
/* Only for abi=sysv: the sysroot has no libgomp.  */
/* { dg-options "-fopenmp" } */
#include "entry.h"
int
main (void)
{
  int (*f) (int) = HIDE (twice);
  struct entry e = ENTRY (1);
  int total = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < 20; i++)
#pragma omp task firstprivate(f, e) shared(total)
    {
      struct entry copy;
      memcpy (&copy, HIDE (&e), sizeof copy);
      int sum = f (1) + HIDE (&copy)->run (1);
#pragma omp atomic
      total += sum;
    }
  CHECK (total == 100);
}
