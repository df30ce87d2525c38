/* A loose slot must not take a hardened function of another type, whose
 * address was never cast.  */
/* { dg-violation "no valid target .*shell" } */
#include "ops.h"
static union
{
  long number;
  int (*run) (int);
} value;
OPAQUE static void
shell (const char *command, double timeout)
{
  (void)command, (void)timeout;
  DIVERTED ();
}
static struct
{
  void (*start) (const char *, double);
} other;
OPAQUE static void
set (void)
{
  value.run = wanted;
  other.start = shell;
}
int
main (void)
{
  set ();
  POKE (&value, PEEK (&other.start));
  return value.run (1) != 2;
}
