/* A variable does not keep its first table valid.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
/* { dg-violation "corrupt ops pointer .* in current" } */
#include "methods.h"
static const struct methods *current = &privileged;
int
main (void)
{
  *HIDE (&current) = &plain;
  POKE (&current, &privileged);
  return current->run (1);
}
