/* One valid entry of a dispatch table replaces another.  */
/* { dg-violation "corrupt function pointer .* in table at" } */
#include "ops.h"
int (*table[2]) (int) = { wanted, unwanted };
int
main (int argc, char **argv)
{
  (void)argv;
  POKE (&table[0], PEEK (&table[1]));
  return table[argc - 1](1) != 2;
}
