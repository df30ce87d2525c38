/* Among threads a block that shrinks a little keeps its room, but not the tags
   there.  Neither do later blocks at that address, however the last one ended.
 */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
#include <pthread.h>
enum
{
  SMALL = 500
};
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
  /* With its cache full, malloc gives the same address each time.  */
  void *cached[7];
  for (int i = 0; i < 7; i++)
    cached[i] = HIDE (malloc (SMALL));
  for (int i = 0; i < 7; i++)
    free (cached[i]);
  for (int again = 0; again < 3; again++)
    {
      struct ops *all = HIDE ((struct ops *)malloc (200 * sizeof *all));
      all[190].run = unwanted;
      all = realloc (all, 160 * sizeof *all);
      if (again == 1)
	all = realloc (all, SMALL);
      if (again == 2)
	HIDE (all)[190].run (1);
      free (all);
    }
}
