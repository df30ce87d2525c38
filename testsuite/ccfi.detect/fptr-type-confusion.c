/* A structure pointer is turned to a structure that holds a callback of
 * another type.  */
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
struct other other;
struct ops *current;
OPAQUE static void
fill_other (void)
{
  other.run = shell;
}
int
main (void)
{
  struct ops o;
  fill (current = &o);
  fill_other ();
  POKE (&current, &other);
  return current->run (1) != 2;
}
