/* Many functions are called through loose slots, by their own type and by one
   that they were cast to, in the program and in a module that it opens.  */
/* { dg-options "-rdynamic" } */
#include "crowd.h"
#include <dlfcn.h>
#define DEFINE_NARROW(n) \
  int narrow_##n (void)  \
  {                      \
    return n;            \
  }
#define LIST_NARROW(n) { .run = (int (*) (int))narrow_##n },
CROWD (DEFINE_NARROW)
union choice cast[] = { CROWD (LIST_NARROW) };
int
main (void)
{
  call_crowd ();
  union choice *theirs = dlsym (dlopen ("./libcase.so", RTLD_NOW), "offered");
  for (size_t i = 0; i < sizeof cast / sizeof *cast; i++)
    {
      CHECK (cast[i].run (0) == crowd[i].run (0));
      CHECK (theirs[i].run (0) == -crowd[i].run (0));
    }
}
