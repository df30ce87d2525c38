/* A label is valid only in its own function.  */
/* { dg-violation "corrupt target of a goto" } */
#include "case.h"
static void *volatile first, *volatile second;
OPAQUE static void
dangerous (int go)
{
  second = go ? &&divert : &&end;
  first = &&divert;
  goto *second;
divert:
  DIVERTED ();
end:;
}
OPAQUE static int
harmless (int choice)
{
  second = choice ? &&one : &&other;
  POKE (&second, first);
  goto *second;
one:
  return 1;
other:
  return 2;
}
int
main (void)
{
  dangerous (0);
  return harmless (1);
}
