/* A hook is tested and then called while another thread sets and clears it,
   and a third writes the slot beside it.  */
#include "entry.h"
#include <pthread.h>
enum
{
  ROUNDS = 300000
};
static struct entry hooks[2];
static _Atomic int done;

OPAQUE static void
set (struct entry *e, int (*run) (int))
{
  e->run = run;
}
static void *
writer (void *hook)
{
  while (!done)
    {
      set (hook, twice);
      set (hook, thrice);
      set (hook, NULL);
    }
  return hook;
}

OPAQUE static int
read_once (struct entry *e)
{
  int (*run) (int) = e->run;
  return run ? run (1) : 0;
}
OPAQUE static int
call_what_was_seen (struct entry *e)
{
  int (*run) (int) = e->run;
  return run != twice || run (1) == 2;
}
/* The optimiser makes one load of the two.  */
OPAQUE static int
read_twice (struct entry *e, int count)
{
  int sum = 0;
#ifdef __OPTIMIZE__
  for (int i = 0; i < count; i++)
    if (e[i].run)
      sum += e[i].run (1);
#else
  (void)e, (void)count;
#endif
  return sum;
}
OPAQUE static void
copy (struct entry *to, struct entry *from)
{
  to->run = from->run;
}

int
main (void)
{
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    CHECK (!pthread_create (&threads[i], NULL, writer, &hooks[i]));
  for (int i = 0; i < ROUNDS; i++)
    {
      struct entry own;
      CHECK (read_once (&hooks[i % 2]) <= 3);
      CHECK (call_what_was_seen (&hooks[i % 2]));
      CHECK (read_twice (hooks, 2) <= 6);
      copy (&own, &hooks[i % 2]);
      CHECK (read_once (&own) <= 3);
    }
  done = 1;
  return pthread_join (threads[0], NULL) || pthread_join (threads[1], NULL);
}
