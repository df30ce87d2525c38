/* Each thread finds the initial callbacks in a large table and in a buffer of
   its own, whether it first reads a number there or stores a callback.  */
#include "case.h"
#include <pthread.h>
#include <stddef.h>
typedef int (*callback) (int);
static int
twice (int n)
{
  return 2 * n;
}
static int
negated (int n)
{
  return -n;
}
static __thread struct
{
  int first;
  callback table[100];
  void *words[100];
} mine = { 1, { [0 ... 99] = twice }, { [70] = twice } };

OPAQUE static int
call (callback *slot)
{
  return (*slot) (3);
}

static void *
run (void *store_first)
{
  if (store_first)
    mine.table[0] = negated;
  for (int i = mine.first; i < 100; i++)
    CHECK (mine.table[i](i) == 2 * i);
  CHECK (call (mine.table) == (store_first ? -3 : 6));
  CHECK (call ((callback *)HIDE (&mine.words[70])) == 6);
  /* A byte loop puts the initial callback back.  */
  mine.table[5] = negated;
  for (size_t i = 0; i < sizeof (callback); i++)
    HIDE ((volatile char *)&mine)
  [offsetof (__typeof__ (mine), table[5]) + i]
      = (char)((uintptr_t)twice >> 8 * i);
  CHECK (mine.table[5](3) == 6);
  mine.table[5] = negated;
  return 0;
}

int
main (void)
{
  for (long i = 0; i < 4; i++)
    {
      pthread_t thread;
      CHECK (!pthread_create (&thread, 0, run, (void *)(i % 2)));
      CHECK (!pthread_join (thread, 0));
    }
}
