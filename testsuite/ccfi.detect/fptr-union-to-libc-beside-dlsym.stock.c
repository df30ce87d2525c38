#define _GNU_SOURCE
#include <dlfcn.h>
int
stock_probe (void)
{
  return dlsym (RTLD_DEFAULT, "getentropy") != 0;
}
