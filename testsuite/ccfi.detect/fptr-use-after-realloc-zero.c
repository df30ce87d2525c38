/* realloc (p, 0) frees the block.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
int
main (void)
{
  struct ops *o = malloc (sizeof *o), *stale = HIDE (o);
  stale->run = unwanted;
  CHECK (!realloc (HIDE (o), 0));
  return HIDE (stale)->run (1);
}
