/* The loose check refuses a hardened function that is only ever called.  */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"
OPAQUE static int
wanted (void)
{
  return 0;
}
OPAQUE __attribute__ ((used)) int
privileged (void)
{
  DIVERTED ();
  return 1;
}
union value
{
  long number;
  int (*run) (void);
} value = { .run = wanted };
int
main (void)
{
  uintptr_t target;
  __asm__ ("lea privileged(%%rip), %0" : "=r"(target));
  POKE (&value, target);
  return value.run ();
}
