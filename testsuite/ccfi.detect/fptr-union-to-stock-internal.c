/* The program's own union must not take a function of a stock library that
 * never handed it out.  */
/* { dg-violation "function pointer to no valid target" } */
#include "ops.h"
uintptr_t stock_leak (void);
static union
{
  long number;
  int (*run) (int);
} value;
OPAQUE static void
set (void)
{
  value.run = wanted;
}
int
main (void)
{
  set ();
  POKE (&value, stock_leak ());
  return value.run (1) != 2;
}
