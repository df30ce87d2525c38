/* Using a stock library does not loosen the checks on the program's own
 * structures.  */
/* { dg-violation "corrupt function pointer" } */
#include "library.h"
#include "ops.h"
int
main (void)
{
  struct stream s;
  struct ops o;
  stock_fill (&s);
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return o.run (1) != 2;
}
