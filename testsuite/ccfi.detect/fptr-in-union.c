/* A union member has no address-bound tag, but stray code is still refused. */
/* { dg-violation "function pointer to no valid target" } */
#include "ops.h"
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
  set ();
  POKE (&value, STRAY_CODE ());
  return value.run (1) != 2;
}
