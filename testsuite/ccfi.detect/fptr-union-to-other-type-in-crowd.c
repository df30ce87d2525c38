/* The type of a function still counts once its module has indexes.  */
/* { dg-violation "no valid target .*remove_all" } */
#include "crowd.h"
OPAQUE static void
remove_all (double age)
{
  (void)age;
  DIVERTED ();
}
void (*cleaner) (double) = remove_all;
int
main (void)
{
  call_crowd ();
  POKE (crowd, PEEK (&cleaner));
  return crowd[0].run (1);
}
