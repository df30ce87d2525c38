/* A read-only slot keeps its type when its tag is erased.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
#include "tag-table.h"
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
  POKE (place_of_tag (&other.run), 0);
  POKE (&current, &other);
  return current->run (1) != 2;
}
