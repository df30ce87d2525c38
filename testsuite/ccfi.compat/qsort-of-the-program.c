/* The program's own qsort runs, with the program's own arguments.  */
#include "entry.h"
#include "own-qsort.h"
#include <ccfi.h>
struct job
{
  struct entry entry;
  int (*optional) (int);
  __attribute__ ((ccfi_protected)) short owner;
};
static int
by_key (const void *a, const void *b)
{
  const struct job *x = a, *y = b;
  CHECK_ENTRY (x->entry);
  return x->entry.key - y->entry.key;
}
static void
try_sort (int by_pointer)
{
  struct job jobs[20];
  for (int i = 0; i < 20; i++)
    {
      jobs[i].entry = ENTRY (19 - i);
      jobs[i].optional = i == 0 ? twice : 0;
      jobs[i].owner = (short)(19 - i);
    }
  sorted_bytes = 0;
  if (by_pointer)
    HIDE (qsort) (jobs, 20, sizeof *jobs, by_key);
  else
    qsort (jobs, 20, sizeof *jobs, by_key);
  CHECK (*HIDE (&sorted_bytes) == sizeof jobs);
  for (int i = 0; i < 20; i++)
    {
      CHECK (HIDE (jobs)[i].owner == i);
      CHECK_ENTRY (HIDE (jobs)[i].entry);
    }
  CHECK (HIDE (jobs)[19].optional (1) == 2);
}
int
main (void)
{
  try_sort (0);
  try_sort (1);
}
