/* The notes keep no dead code or data alive.  */
/* { dg-options "-ffunction-sections -fdata-sections -Wl,--gc-sections -Wa,--warn,--fatal-warnings" } */
#include "entry.h"
int undefined (int);
struct entry dead_table = { 0, undefined }, live = { 1, thrice };
void
dead_function (struct entry *e)
{
  e->run = undefined;
}
int
main (void)
{
  CHECK_ENTRY (*HIDE (&live));
}
