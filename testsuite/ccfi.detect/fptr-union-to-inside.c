/* A label is no target, though a relocation takes its address and there are no
   unwind tables to show the function around it.  */
/* { dg-options "-fno-asynchronous-unwind-tables" } */
/* { dg-violation "function pointer to no valid target" } */
#include "ops.h"
union
{
  long number;
  int (*run) (int);
} value = { .run = wanted };

OPAQUE static void *
label (int which)
{
  static void *const labels[] = { &&harmless, &&diverted };
  goto *labels[which];
diverted:
  DIVERTED ();
harmless:
  return labels[1];
}

int
main (void)
{
  POKE (&value, label (0));
  return value.run (0);
}
