/* realloc and memcpy are reached through pointers, as in libraries with
 * allocator hooks.  */
#include "entry.h"
void *(*grow) (void *, size_t) = realloc;
void *(*copy) (void *, const void *, size_t) = memcpy;
int
main (void)
{
  struct entry *e = malloc (sizeof *e);
  copy (e, &ENTRY (1), sizeof *e);
  e = grow (e, 1 << 20);
  CHECK_ENTRY (*e);
  CHECK (*HIDE (&grow) == realloc);
}
