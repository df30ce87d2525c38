/* A library that only has functions of the same names as the program's knows
   nothing of the program's types.  */
/* { dg-options "-rdynamic" } */
/* { dg-violation "corrupt function pointer .* in ops\\.run" } */
#include "ops.h"
#include <dlfcn.h>
int digest (int), prepare (struct ops *);
int
main (void)
{
  struct ops o, other = { 0 };
  CHECK (dlopen ("./libcase.so", RTLD_NOW));
  other.run = unwanted;
  CHECK (digest (prepare (&o)) == 1);
  POKE (&o.run, PEEK (&other.run));
  return o.run (1);
}
