/* Static callbacks work in the earliest constructor, in new threads and at
 * exit.  */
#include "entry.h"
#include <pthread.h>
struct entry global = { 1, thrice };
_Thread_local struct entry local = { 0, twice };
extern int missing (int) __attribute__ ((weak));
int (*optional) (int) = missing;
__attribute__ ((constructor (101))) static void
first (void)
{
  CHECK_ENTRY (*HIDE (&global));
}
__attribute__ ((destructor (101))) static void
last (void)
{
  CHECK_ENTRY (*HIDE (&global));
}
static void *
thread (void *arg)
{
  CHECK_ENTRY (*HIDE (&local));
  local = ENTRY (1);
  return arg;
}
int
main (void)
{
  for (int i = 0; i < 3; i++)
    {
      pthread_t t;
      pthread_create (&t, 0, thread, 0);
      pthread_join (t, 0);
    }
  CHECK (!*HIDE (&optional));
}
