/* Two threads race to replace a resolver with the implementation, as CPU
 * dispatch code does.  */
#include "entry.h"
#include <pthread.h>
static int resolve (int slot);
static int
chosen (int slot)
{
  return slot;
}
static int (*dispatch[20000]) (int) = { [0 ... 19999] = resolve };
static int
resolve (int slot)
{
  return (dispatch[slot] = chosen) (slot);
}
static pthread_barrier_t start;
static void *
race (void *arg)
{
  pthread_barrier_wait (&start);
  for (int i = 0; i < 20000; i++)
    CHECK (HIDE (dispatch)[i](i) == i);
  return arg;
}
int
main (void)
{
  pthread_t t;
  pthread_barrier_init (&start, 0, 2);
  pthread_create (&t, 0, race, 0);
  race (0);
  return pthread_join (t, 0);
}
