/* A stock library's function is no valid target just because it is stock.  */
/* { dg-violation "corrupt function pointer .*libc.so.6" } */
#include "ops.h"
#include <dlfcn.h>
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, dlsym (RTLD_DEFAULT, "_Exit"));
  return o.run (42);
}
