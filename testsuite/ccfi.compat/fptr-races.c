/* One thread replaces a callback while another calls it.  */
#include "entry.h"
#include <pthread.h>
#include <stdatomic.h>
static _Atomic (int (*) (int)) atomic = twice;
static int (*volatile plain) (int) = twice;
static int (*builtin) (int) = twice;
static atomic_int done;
static void *
writer (void *arg)
{
  for (unsigned i = 0; !done; i++)
    {
      int (*next) (int) = i & 1 ? twice : thrice;
      atomic = next;
      plain = next;
      __atomic_exchange_n (&builtin, next, __ATOMIC_ACQ_REL);
    }
  return arg;
}
int
main (void)
{
  pthread_t t;
  pthread_create (&t, 0, writer, 0);
  for (int i = 0; i < 1000000; i++)
    CHECK (atomic (0) + plain (0)
	       + __atomic_load_n (&builtin, __ATOMIC_ACQUIRE) (0)
	   == 0);
  done = 1;
  return pthread_join (t, 0);
}
