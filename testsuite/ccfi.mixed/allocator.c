/* jemalloc moves and frees blocks with callbacks, and has hooks of its own. */
#include "entry.h"
#include "strict.h"
#include <jemalloc/jemalloc.h>
#include <pthread.h>
static void *
churn (void *arg)
{
  struct entry *all = 0;
  for (int i = 0; i < 3000; i++)
    (all = realloc (all, (i + 1) * sizeof *all))[i] = ENTRY (i);
  all = realloc (all, 100 * sizeof *all);
  for (int i = 0; i < 100; i++)
    CHECK_ENTRY (HIDE (all)[i]);
  free (all);
  return arg;
}
int
main (int argc, char **argv)
{
  pthread_t t;
  churn (argv);
  pthread_create (&t, 0, churn, 0);
  churn (0);
  pthread_join (t, 0);
  extent_hooks_t *hooks;
  size_t size = sizeof hooks;
  CHECK (!mallctl ("arena.0.extent_hooks", &hooks, &size, 0, 0));
  char *page = aligned_alloc (4096, 4096);
  CHECK (!hooks->purge_forced (hooks, page, 4096, 0, 4096, 0));
  return use_own_type (argc);
}
