#include "pinned-key.h"
#include <dlfcn.h>

int
main (void)
{
  void *library = dlopen ("./liblazy.so", RTLD_LAZY);
  CHECK (library);
  double (*use_loader) (double, double, double, double)
      = dlsym (library, "use_loader");
  CHECK (use_loader (1, 2, 3, 4) == 1);
  CHECK (key_intact () && key_words_in_memory () == 0);
}
