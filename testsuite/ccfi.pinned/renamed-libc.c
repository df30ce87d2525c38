/* All that the vDSO exports is callable, and the loader's names are writable.
 */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"
#include <dlfcn.h>
#include <link.h>
static union
{
  long number;
  void (*run) (int);
} value;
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
  for (struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    if (strstr (map->l_name, "/libc.so"))
      strcpy (map->l_name, "linux-vdso.so.1");
  POKE (&value, target);
  value.run (42);
}
