/* Nor must passing a table of them.  */
/* { dg-violation "corrupt function pointer .* in type table at" } */
#include "ops.h"
struct table
{
  struct ops rows[9];
};
OPAQUE static int
apply (struct table t, int row)
{
  return t.rows[row].run (1);
}
int
main (void)
{
  struct table t, copy;
  for (int i = 0; i < 9; i++)
    fill (&t.rows[i]);
  POKE (&t.rows[7].run, UNWANTED ());
  *HIDE (&copy) = t;
  CHECK (apply (copy, 6) == 2);
  return apply (copy, 7) != 2;
}
