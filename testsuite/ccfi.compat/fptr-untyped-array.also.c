#include "case.h"
void *
insert_first (void *items, size_t count, const void *item, size_t size)
{
  char *grown = realloc (items, (count + 1) * size);
  memmove (grown + size, grown, count * size);
  return memcpy (grown, item, size);
}
