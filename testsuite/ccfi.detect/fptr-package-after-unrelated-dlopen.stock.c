#include <dlfcn.h>
int
stock_load (void)
{
  return dlopen ("libz.so.1", RTLD_NOW) != 0;
}
