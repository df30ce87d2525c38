/* For late.exp: something else takes libm's place between two loads of its
   user.  Unlike late.c it calls dlsym openly, so the only evidence that cbrt
   may be called is that user's relocation.  */
#include "case.h"

#include <dlfcn.h>
#include <sys/mman.h>

typedef double function (double);

int
main (void)
{
  for (int i = 0; i < 3; i++)
    {
      void *handle = dlopen ("./cube.so", RTLD_NOW);
      function *(*get) (void) = dlsym (handle, "exports");
      function *cube_root = get ();
      CHECK (cube_root (8) == 2);
      dlclose (handle);
      CHECK (mmap ((void *)((uintptr_t)cube_root & -4096), 4096, PROT_READ,
		   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
	     != MAP_FAILED);
    }
}
