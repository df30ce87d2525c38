/* The usual spellings of storing what dlsym returns.  */
#include "case.h"
#include <dlfcn.h>
struct api
{
  int (*a) (const char *), (*b) (const char *), (*d) (const char *);
  size_t (*c) (const char *);
} api;
OPAQUE static void
find (const char *name, void **out)
{
  *out = dlsym (RTLD_DEFAULT, name);
}
OPAQUE static void
load (void)
{
  void *symbol = dlsym (RTLD_DEFAULT, "strlen");
  api.a = (int (*) (const char *))dlsym (RTLD_DEFAULT, "atoi");
  *(void **)&api.b = dlsym (RTLD_DEFAULT, "atoi");
  memcpy (&api.c, &symbol, sizeof symbol);
  find ("atoi", (void **)&api.d);
}
int
main (void)
{
  load ();
  CHECK (api.a ("1") + api.b ("2") + api.c ("abc") + api.d ("4") == 10);
}
