/* A relocation to the middle of a function, for a computed goto, makes no
   target.  */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"
union
{
  long number;
  int (*run) (int);
} value;
static void *const *labels;
OPAQUE static int
wanted (int n)
{
  return n;
}
OPAQUE static int
interpret (int op)
{
  static void *const table[] = { &&halt, &&privileged };
  labels = table;
  goto *table[op];
privileged:
  DIVERTED ();
halt:
  return 0;
}
int
main (void)
{
  interpret (0);
  value.run = wanted;
  POKE (&value, PEEK (labels + 1));
  return value.run (0);
}
