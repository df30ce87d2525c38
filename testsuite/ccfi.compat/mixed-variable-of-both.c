/* A plug-in has its own definition of a variable, and fills the program's.  */
/* { dg-options "-rdynamic" } */
#include "entry.h"
#include <dlfcn.h>
struct entry registered;
int
main (void)
{
  CHECK (dlopen ("./libcase.so", RTLD_NOW));
  CHECK (registered.run (1) == 2);
}
