#include <stdlib.h>
#include <string.h>
void *
clone_bytes (const void *p, size_t n)
{
  return memcpy (malloc (n), p, n);
}
