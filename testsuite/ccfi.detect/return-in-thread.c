/* Threads are protected like the first one.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
#include <pthread.h>
OPAQUE static void
bug (char *slot)
{
  POKE (slot, STRAY_CODE ());
}
OPAQUE static void *
victim (void *arg)
{
  bug (RETURN_SLOT ());
  getpid ();
  return arg;
}
int
main (void)
{
  pthread_t t;
  pthread_create (&t, 0, victim, 0);
  return pthread_join (t, 0);
}
