/* A stock library that imports dlsym, as libcrypto and libsystemd do, must not
 * make all of libc a target.  */
/* { dg-violation "no valid target .*quick_exit" } */
#include "ops.h"
#include <dlfcn.h>
int stock_probe (void);
static union
{
  long number;
  int (*run) (int);
} value;
OPAQUE static void
set (void)
{
  value.run = wanted;
}
int
main (void)
{
  int ends[2];
  uintptr_t target;
  CHECK (stock_probe () && !pipe (ends));
  if (!fork ())
    {
      target = (uintptr_t)dlsym (RTLD_DEFAULT, "quick_exit");
      _exit (write (ends[1], &target, sizeof target) < 0);
    }
  CHECK (read (ends[0], &target, sizeof target) > 0);
  set ();
  POKE (&value, target);
  return value.run (42);
}
