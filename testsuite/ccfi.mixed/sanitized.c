/* Threads do correct work with callbacks; then comes the bug that the argument
   names.  */
#include "entry.h"
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
static struct entry shared;
static volatile sig_atomic_t signalled;
static void
on_signal (int number)
{
  signalled = number;
}
static int
by_key (const void *a, const void *b)
{
  CHECK_ENTRY (*(const struct entry *)a);
  return *(const int *)a - *(const int *)b;
}
static void *
work (void *unused)
{
  for (int round = 0; round < 10; round++)
    {
      struct entry *all = 0;
      for (int i = 0; i < 20; i++)
	(all = realloc (all, (i + 1) * sizeof *all))[i] = ENTRY (20 - i);
      qsort (all, 20, sizeof *all, by_key);
      for (int i = 0; i < 20; i++)
	CHECK_ENTRY (HIDE (all)[i]);
      free (all);
      CHECK (!dlclose (dlopen ("./module.so", RTLD_NOW)));
    }
  return unused;
}
static void *
race (void *unused)
{
  shared.run = twice;
  return unused;
}
OPAQUE static void
in_two_threads (void *(*start) (void *))
{
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    CHECK (!pthread_create (&threads[i], 0, start, 0));
  for (int i = 0; i < 2; i++)
    CHECK (!pthread_join (threads[i], 0));
}
static void *
leak (void *unused)
{
  struct entry *entry = realloc (HIDE ((char *)malloc (1)), sizeof *entry);
  *HIDE (entry) = ENTRY (1);
  return unused;
}
int
main (int argc, char **argv)
{
  const char *bug = argc > 1 ? argv[1] : "";
  in_two_threads (work);
  signal (SIGUSR1, on_signal);
  CHECK (!raise (SIGUSR1) && signalled);

  struct entry *entry = malloc (sizeof *entry), *stale = HIDE (entry);
  *entry = ENTRY (1);
  if (!strcmp (bug, "corrupt"))
    POKE (&entry->run, STRAY_CODE ());
  CHECK_ENTRY (*HIDE (entry));
  free (entry);
  if (!strcmp (bug, "free"))
    free (stale);
  if (!strcmp (bug, "realloc"))
    return !realloc (stale, 100);
  if (!strcmp (bug, "call"))
    return stale->run (1);
  if (!strcmp (bug, "race"))
    in_two_threads (race);
  if (!strcmp (bug, "leak"))
    in_two_threads (leak);
}
