/* A program's own qsort, which swaps byte by byte as BSD's does.  */
#ifndef OWN_QSORT_H
#define OWN_QSORT_H
#include "case.h"
static size_t sorted_bytes;
void
qsort (void *records, size_t count, size_t size,
       int (*compare) (const void *, const void *))
{
  char *end = (char *)records + count * size;
  sorted_bytes += count * size;
  for (char *a = records; a < end; a += size)
    for (char *b = a + size; b < end; b += size)
      if (compare (a, b) > 0)
	for (size_t i = 0; i < size; i++)
	  {
	    char byte = a[i];
	    a[i] = b[i];
	    b[i] = byte;
	  }
}
#endif
