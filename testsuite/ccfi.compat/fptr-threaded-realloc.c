/* Threads grow, sort and free arrays of callbacks in one shared heap.  */
#include "entry.h"
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
static volatile size_t too_much = SIZE_MAX / 2;
static int
descending (const void *a, const void *b, void *calls)
{
  ++*(int *)calls;
  CHECK_ENTRY (*(const struct entry *)b);
  return ((const struct entry *)b)->key - ((const struct entry *)a)->key;
}
static void *
work (void *arg)
{
  for (int round = 0; round < 100; round++)
    {
      struct entry *all = 0;
      int calls = 0;
      for (int i = 0; i < 100; i++)
	(all = reallocarray (all, i + 1, sizeof *all))[i] = ENTRY (i);
      CHECK (!realloc (all, too_much));
      qsort_r (all, 100, sizeof *all, descending, &calls);
      all = realloc (all, 50 * sizeof *all);
      CHECK (calls && all[0].key == 99);
      for (int i = 0; i < 50; i++)
	CHECK_ENTRY (all[i]);
      free (all);
    }
  return arg;
}
int
main (void)
{
  pthread_t threads[3];
  mallopt (M_ARENA_MAX, 1);
  for (int i = 0; i < 3; i++)
    pthread_create (&threads[i], 0, work, 0);
  for (int i = 0; i < 3; i++)
    pthread_join (threads[i], 0);

  struct entry *page = mmap (0, 8192, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *page = ENTRY (1);
  struct entry *moved = mremap (page, 4096, 1 << 20, MREMAP_MAYMOVE);
  CHECK (moved != page);
  CHECK_ENTRY (*moved);
}
