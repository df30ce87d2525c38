/* Among threads a block keeps some spare room, but no tags there.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
#include <pthread.h>
static void *
work (void *unused)
{
  struct ops *all = NULL;
  for (int i = 0; i < 500; i++)
    (all = realloc (all, (i + 1) * sizeof *all))[i].run = unwanted;
  struct ops *dangling = HIDE (all + 499);
  CHECK (realloc (HIDE (all), 495 * sizeof *all));
  HIDE (dangling)->run (1);
  return unused;
}
int
main (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, work, NULL);
  pthread_join (thread, NULL);
}
