/* A stock library gives out generated code while many modules come and go.  */
#include "case.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
static void *
open_copy (void)
{
  int from = open ("libcase.so", O_RDONLY), to = memfd_create ("copy", 0);
  CHECK (sendfile (to, from, NULL, 1 << 24) > 0);
  char path[32];
  snprintf (path, sizeof path, "/proc/self/fd/%d", to);
  return dlopen (path, RTLD_NOW);
}
void generate (int (**code) (void), int result);
static int (*code) (void);
int
main (void)
{
  for (int i = 0; i < 50; i++)
    {
      void *module = open_copy ();
      CHECK (module);
      generate (&code, i);
      CHECK (code () == i && code () == i);
      CHECK (i % 5 || !dlclose (module));
    }
}
