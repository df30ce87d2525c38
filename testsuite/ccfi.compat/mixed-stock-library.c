/* A stock library fills in, stores, returns and calls callbacks.  */
#include "entry.h"
#include "library.h"
int
main (void)
{
  struct stream s = { 0, thrice };
  CHECK (stock_call (&s) == 3);
  stock_fill (&s);
  CHECK (s.run (1) == 7);
  stock_set (&s, twice);
  CHECK (s.run (1) == 2);
  CHECK (stock_table ()->run (1) == 7);
}
