/* Stubs that are found by arithmetic, in a stock library and in the program.
 */
#include "case.h"
#include "stub-row.h"

DEFINE_ROW (own_stub)

static stub saved;

int
main (void)
{
  for (int i = 0; i < STUBS; i++)
    {
      saved = stock_stub (i * STUB_SIZE);
      CHECK ((*HIDE (&saved)) () == i);
      saved = own_stub (i * STUB_SIZE);
      CHECK ((*HIDE (&saved)) () == i);
    }
}
