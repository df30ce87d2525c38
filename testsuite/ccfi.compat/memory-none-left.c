/* With no memory left, the first callback is stored, and qsort sorts.  */
#include "entry.h"
#include <sys/resource.h>
struct job
{
  char name[100];
  struct entry entry;
};
static int
by_key (const void *a, const void *b)
{
  const struct job *x = a, *y = b;
  CHECK_ENTRY (x->entry);
  return x->entry.key - y->entry.key;
}
int
main (void)
{
  enum
  {
    COUNT = 300
  };
  struct job *jobs = calloc (COUNT, sizeof *jobs);
  CHECK (!setrlimit (RLIMIT_AS, &(struct rlimit){ 0, 0 }));
  for (int i = 0; i < COUNT; i++)
    jobs[i].entry = ENTRY (i * 7 % COUNT);
  qsort (jobs, COUNT, sizeof *jobs, by_key);
  for (int i = 0; i < COUNT; i++)
    {
      CHECK (jobs[i].entry.key == i);
      CHECK_ENTRY (jobs[i].entry);
    }
}
