/* Like Go's, this stock code has no unwind entries.  It hands out an entry
   point that has no symbol, and fills a slot.  Only for abi=sysv.  */
/* { dg-options "-fno-lto" } */
#include "ops.h"
void stock_fill (int (**slot) (int), long entry);
int
main (void)
{
  struct ops o;
  stock_fill (&o.run, 0);
  CHECK (o.run (0) == 1);
  stock_fill (&o.run, 1);
  CHECK (o.run (0) == 2);
}
