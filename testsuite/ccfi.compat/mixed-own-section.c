/* All the stock code lies outside .text.  Only for abi=sysv.  */
/* { dg-options "-fno-lto" } */
#include "ops.h"
void stock_fill (int (**slot) (int));
int
main (void)
{
  struct ops o;
  stock_fill (&o.run);
  CHECK (o.run (1) == 2);
}
