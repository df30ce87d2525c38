/* In a row of stubs only the starts are targets.  */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"
#include "stub-row.h"

DEFINE_ROW (own_stub)

static union
{
  long number;
  stub run;
} value;

int
main (void)
{
  value.run = own_stub (STUB_SIZE);
  CHECK (HIDE (&value)->run () == 1);
  POKE (&value, (uintptr_t)value.run + STUB_SIZE + STUB_SIZE / 2);
  if (HIDE (&value)->run () == 2)
    DIVERTED ();
}
