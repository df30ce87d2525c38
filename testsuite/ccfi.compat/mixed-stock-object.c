/* A stock object in the same module fills in the package's own structure.  */
#include "entry.h"
void stock_fill (struct entry *e, int which);
int
four_times (int n)
{
  return 4 * n;
}
int
main (void)
{
  struct entry e = ENTRY (0);
  stock_fill (&e, 0);
  CHECK (e.run (1) == 3);
  stock_fill (&e, 1);
  CHECK (e.run (1) == 4);
}
