/* Sorts records with callbacks byte by byte, which CCFI cannot follow.  With
   an argument, it then corrupts a callback of another structure.  */
#include "ops.h"
typedef struct
{
  int key;
  int (*run) (int);
} job;
static int
twice (int n)
{
  return 2 * n;
}
static int
negate (int n)
{
  return -n;
}
OPAQUE static void
swap (void *a, void *b, size_t size)
{
  for (volatile char *p = a, *q = b; size--; p++, q++)
    {
      char c = *p;
      *p = *q;
      *q = c;
    }
}
static int
perform (const job *j)
{
  return j->run (j->key);
}
int
main (int argc, char **argv)
{
  job all[] = { { 4, twice }, { 3, negate }, { 2, twice }, { 1, negate } };
  for (int i = 0; i < 4; i++)
    for (int j = i; j && all[j - 1].key > all[j].key; j--)
      swap (&all[j - 1], &all[j], sizeof *all);
  int total = 0;
  for (int i = 0; i < 4 * !!argv; i++)
    total += perform (&all[i]);
  printf ("total %d\n", total);
  struct ops o;
  fill (&o);
  if (argc > 1)
    POKE (&o.run, UNWANTED ());
  return o.run (1) != 2;
}
