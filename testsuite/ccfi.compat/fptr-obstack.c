/* A growing obstack of records with callbacks; libc moves the unfinished
 * object to a new chunk.  */
#include "case.h"
#include <obstack.h>
#define obstack_chunk_alloc malloc
#define obstack_chunk_free free
struct step
{
  int (*run) (int);
  long argument;
};
static int
twice (int n)
{
  return 2 * n;
}
int
main (void)
{
  struct obstack pool;
  obstack_init (&pool);
  for (int i = 0; i < 1000; i++)
    obstack_grow (&pool, (&(struct step){ twice, i }), sizeof (struct step));
  struct step *steps = obstack_finish (&pool);
  for (int i = 0; i < 1000; i++)
    CHECK (steps[i].run (steps[i].argument) == 2 * i);
  obstack_free (&pool, NULL);
}
