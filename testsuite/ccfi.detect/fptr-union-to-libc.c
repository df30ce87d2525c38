/* The loose check refuses a libc function whose address this process never
 * took.  */
/* { dg-violation "function pointer to no valid target .*quick_exit" } */
#include "ops.h"
#include "unseen-symbol.h"
union value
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
  uintptr_t target = unseen_symbol ("quick_exit");
  set ();
  POKE (&value, target);
  return value.run (42);
}
