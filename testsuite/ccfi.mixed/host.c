/* Loads module.so, in the way that its first argument names, three times.  */
#include "case.h"
#include <dlfcn.h>
int
main (int argc, char **argv)
{
  CHECK (argc > 1);
  for (int i = 0; i < 3; i++)
    {
      int flags
	  = RTLD_LAZY | (strcmp (argv[1], "deepbind") ? 0 : RTLD_DEEPBIND);
      void *module = strcmp (argv[1], "dlmopen")
			 ? dlopen ("./module.so", flags)
			 : dlmopen (LM_ID_NEWLM, "./module.so", flags);
      CHECK (module);
      int (*module_main) (int) = (int (*) (int))dlsym (module, "module_main");
      CHECK (module_main (argc > 2 && i == 2) == 0);
      CHECK (!dlclose (module));
    }
}
