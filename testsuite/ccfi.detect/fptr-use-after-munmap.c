/* munmap drops the tags of anonymous pages.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
#include <sys/mman.h>
OPAQUE static struct ops *
map_at (void *place)
{
  return mmap (place, 4096, PROT_READ | PROT_WRITE,
	       MAP_PRIVATE | MAP_ANONYMOUS | (place ? MAP_FIXED : 0), -1, 0);
}
int
main (void)
{
  struct ops *page = map_at (NULL);
  page->run = unwanted;
  uintptr_t old = PEEK (&page->run);
  munmap (page, 4096);
  page = map_at (page);
  POKE (&page->run, old);
  return page->run (1);
}
