/* Threads call setjmp at one place from many frames, of which some differ only
   in rbp.  Each buffer gets the tag of its own frame.  */
/* { dg-options "-pthread" } */
#include "case.h"
#include <pthread.h>
#include <setjmp.h>

enum
{
  THREADS = 4,
  STEPS = 8,
  ROUNDS = 3000
};

OPAQUE static int
catch_below (int steps)
{
  volatile char *padding = __builtin_alloca (16UL * steps + 1);
  *padding = 1;
  jmp_buf buffer;
  if (!setjmp (buffer))
    longjmp (buffer, 1);
  return *padding;
}

OPAQUE static int
descend (int before, int after)
{
  volatile char *padding = __builtin_alloca (16UL * before + 1);
  *padding = 0;
  return catch_below (after) + *padding;
}

static void *
work (void *unused)
{
  for (int i = 0; i < ROUNDS * STEPS * STEPS; i++)
    CHECK (descend (i % STEPS, i / STEPS % STEPS) == 1);
  return unused;
}

int
main (void)
{
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK (pthread_create (&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < THREADS; i++)
    CHECK (pthread_join (threads[i], NULL) == 0);
  return 0;
}
