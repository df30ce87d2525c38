/* Among threads, a large block with one callback grows within the room that
   the process's limit leaves.  */
#include "entry.h"
#include <pthread.h>
#include <sys/resource.h>
static void *
nothing (void *unused)
{
  return unused;
}
int
main (void)
{
  const size_t size = (size_t)800 << 20, margin = (size_t)32 << 20;
  pthread_t thread;
  CHECK (!pthread_create (&thread, 0, nothing, 0)
	 && !pthread_join (thread, 0));
  struct entry *all = HIDE ((struct entry *)malloc (size));
  all[0] = ENTRY (1);

  char text[64] = "";
  FILE *status = fopen ("/proc/self/statm", "r");
  CHECK (status && fgets (text, sizeof text, status) && !fclose (status));
  rlim_t limit = strtoul (text, 0, 10) * 4096 + margin;
  CHECK (!setrlimit (RLIMIT_AS, &(struct rlimit){ limit, limit }));
  all = realloc (all, size + 8192);
  CHECK (all);
  CHECK_ENTRY (all[0]);
  free (all);
}
