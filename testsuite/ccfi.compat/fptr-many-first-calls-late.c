/* The functions of a hardened module are indexed by way of its digest, which
   serves again when the module comes back.  */
#include "case.h"
#include <dlfcn.h>
int
main (void)
{
  for (int i = 0; i < 2; i++)
    {
      void *module = dlopen ("./libcase.so", RTLD_NOW);
      CHECK (((int (*) (int))dlsym (module, "call_all")) (i) == i);
      CHECK (!dlclose (module));
    }
}
