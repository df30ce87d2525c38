/* The program has promised that the index is in range, so GCC does not ask. */
/* { dg-violation "corrupt index of a switch" } */
/* { dg-options "-O2 -fPIE" } */
#include "jump-table.h"
static long index_in_memory, forged_entry;
OPAQUE static long
step (long result)
{
  switch (index_in_memory)
    {
      CASES (result);
    default:
      __builtin_unreachable ();
    }
  return result;
}
int
main (void)
{
  CHECK (step (1) == 4);
  uintptr_t table = table_of ((uintptr_t)step);
  POKE (&forged_entry, STRAY_CODE () - table);
  POKE (&index_in_memory, ((uintptr_t)&forged_entry - table) / 4);
  return (int)step (1);
}
