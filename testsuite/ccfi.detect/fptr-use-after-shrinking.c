/* realloc frees the tail of a block that stays in its place.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
int
main (void)
{
  struct ops *all = malloc (200 * sizeof *all), *dangling = HIDE (all + 100);
  dangling->run = unwanted;
  CHECK (realloc (HIDE (all), sizeof *all));
  return HIDE (dangling)->run (1);
}
