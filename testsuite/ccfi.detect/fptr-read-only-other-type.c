/* Being read-only does not make a slot valid for every type.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
struct other
{
  char name[16];
  void (*run) (const char *, double);
};
OPAQUE static void
shell (const char *s, double d)
{
  (void)s;
  (void)d;
  DIVERTED ();
}
const struct other other = { "", shell };
struct ops *current;
int
main (void)
{
  struct ops o;
  fill (current = &o);
  POKE (&current, &other);
  return current->run (1) != 2;
}
