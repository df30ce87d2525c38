/* Threads that share a heap grow and shrink long arrays of callbacks, a step
   at a time.  Some of the blocks have mappings of their own.  */
#include "entry.h"
#include <malloc.h>
#include <pthread.h>
static void *
work (void *unused)
{
  for (int length = 50; length < 30000; length *= 2)
    {
      struct entry *all = NULL;
      for (int i = 0; i < length; i++)
	(all = realloc (all, (i + 1) * sizeof *all))[i] = ENTRY (i);
      for (int i = length; i--;)
	{
	  all = reallocarray (all, i + 1, sizeof *all);
	  CHECK (all[i].key == i);
	  CHECK_ENTRY (all[i]);
	}
      free (all);
    }
  return unused;
}
int
main (void)
{
  pthread_t threads[3];
  mallopt (M_ARENA_MAX, 1);
  mallopt (M_MMAP_THRESHOLD, 128 << 10);
  for (int i = 0; i < 3; i++)
    pthread_create (&threads[i], NULL, work, NULL);
  for (int i = 0; i < 3; i++)
    pthread_join (threads[i], NULL);
}
