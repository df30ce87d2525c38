/* All that the vDSO exports is callable, and the loader's names are writable.
 */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"
#include "unseen-symbol.h"
#include <link.h>
static union
{
  long number;
  void (*run) (int);
} value;
int
main (void)
{
  uintptr_t target = unseen_symbol ("quick_exit");
  for (struct link_map *map = _r_debug.r_map; map; map = map->l_next)
    if (strstr (map->l_name, "/libc.so"))
      strcpy (map->l_name, "linux-vdso.so.1");
  POKE (&value, target);
  value.run (42);
}
