/* Among threads a block that shrinks a little keeps its room, but not the tags
   there.  Neither does the next block at that address.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
#include <pthread.h>
static void *
nothing (void *unused)
{
  return unused;
}
int
main (void)
{
  pthread_t thread;
  CHECK (!pthread_create (&thread, 0, nothing, 0)
	 && !pthread_join (thread, 0));
  for (int again = 0; again < 2; again++)
    {
      struct ops *all = HIDE ((struct ops *)malloc (200 * sizeof *all));
      all[190].run = unwanted;
      all = realloc (all, 160 * sizeof *all);
      if (again)
	HIDE (all)[190].run (1);
      free (all);
    }
}
