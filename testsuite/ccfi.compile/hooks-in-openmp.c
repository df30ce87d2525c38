/* The hooks' temporaries belong to the region, and syscall takes anything.  */
/* { dg-options "-O2 -fopenmp -fchecking=2" } */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <search.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
typedef int (*order) (const void *, const void *);
struct wrapped
{
  long address;
};
void *
work (long *all, size_t *count, order compare, struct wrapped page)
{
  void *found = NULL;
#pragma omp parallel
  {
    qsort (all, *count, sizeof *all, compare);
#pragma omp for
    for (int i = 0; i < 4; i++)
      lsearch (&all[i], all, count, sizeof *all, compare);
#pragma omp task
    found = dlsym (dlopen (NULL, RTLD_NOW), "work");
    syscall (SYS_mremap, all, *count, 2 * *count, 0);
    syscall (SYS_munmap, page, 4096);
  }
  return found;
}
/* { dg-final { scan-assembler {__ccfi_sorted} } } */
/* { dg-final { scan-assembler {__ccfi_allow} } } */
/* { dg-final { scan-assembler {__ccfi_remapped} } } */
