/* The loose check refuses a libc function whose address this process never
 * took.  */
/* { dg-violation "function pointer to no valid target .*quick_exit" } */
#include "ops.h"
#include <dlfcn.h>
union value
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
  CHECK (!pipe (ends));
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
