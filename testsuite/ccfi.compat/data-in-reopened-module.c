/* A module's protected data is zero again each time that it is loaded.  Only
   for abi=sysv.  */
#include "case.h"
#include <dlfcn.h>
int
main (void)
{
  for (int i = 0; i < 3; i++)
    {
      void *module = dlopen ("./libcase.so", RTLD_NOW);
      int (*log_in) (void) = (int (*) (void))dlsym (module, "log_in");
      CHECK (log_in () == 0);
      CHECK (log_in () == 2 && !dlclose (module));
    }
}
