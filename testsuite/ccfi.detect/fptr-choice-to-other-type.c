/* Where a call takes either a bound pointer or a loose one, the loose one must
   still have the call's type.  That only a static function returns the other
   function, and stock code is about, does not lift that.  */
/* { dg-violation "no valid target .*shell" } */
#include "ops.h"
#include <sched.h>
typedef void starter (const char *, double);
int (*stock_callback (void)) (int);
static union
{
  long number;
  int (*run) (int);
} value;
static starter *other;
OPAQUE static void
shell (const char *command, double timeout)
{
  (void)command, (void)timeout;
  DIVERTED ();
}
static starter *
get_other (void)
{
  return *HIDE (&other);
}
OPAQUE static int
call (struct ops *o)
{
  int (*run) (int) = o ? o->run : value.run;
  sched_yield ();
  return run (1);
}
int
main (void)
{
  value.run = stock_callback ();
  other = shell;
  CHECK (get_other () && call (NULL) == 1);
  POKE (&value, PEEK (&other));
  return call (NULL);
}
