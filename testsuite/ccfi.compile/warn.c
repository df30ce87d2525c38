/* { dg-options "-O2 -flto -fplugin-arg-ccfi-warn" } */
/* clang-format off */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
typedef struct { int key; int (*run) (int); } job; /* { dg-message "note: .job.run. is valid only" } */
struct plain { int key; };
void *cookie;
void keep (job *j) { cookie = (void *) j->run; } /* { dg-message "ccfi stops tracking|note: it gets only the loose check" } */
void restore (job *j) { j->run = (int (*) (int)) cookie; } /* { dg-message "ccfi cannot tell where|note: it gets only" } */
void swap (void *a, void *b, size_t size)
{
  for (char *p = a, *q = b; size--; p++, q++)
    { char c = *p; *p = *q; *q = c; } /* { dg-message "cannot follow this loop|note: (a callback that it moves|.swap. copies by hand)" } */
}
void reorder (job *all) { swap (all, all + 1, sizeof *all); } /* { dg-warning "may lose the callbacks of .job., which is handed to .swap." } */
long save (job *j) { return write (1, j, sizeof *j); } /* { dg-warning "handed to .write." } */
void share (void) { job *j = mmap (0, 4096, PROT_WRITE, MAP_SHARED, 3, 0); j->key = 0; } /* { dg-warning "shared memory" } */

/* None of this deserves a warning.  */
void fine (job *j, struct plain *p, int (*compare) (const void *, const void *))
{
  swap (p, p + 1, sizeof *p);
  memcpy (j, j + 1, sizeof *j);
  qsort (j, 2, sizeof *j, compare);
  j->run = 0;
  j = mmap (0, 4096, PROT_WRITE, MAP_PRIVATE, 3, 0);
  j->key = 0;
}
