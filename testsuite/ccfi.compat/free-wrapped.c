/* A static program wraps the allocator, with a header before each block, and
   wraps qsort.  Only for abi=sysv.  */
/* { dg-options "-static -fno-lto -Wl,--wrap=malloc,--wrap=free,--wrap=realloc,--wrap=qsort" } */
#include "entry.h"
void *__real_malloc (size_t);
void *__real_realloc (void *, size_t);
void __real_free (void *);
void __real_qsort (void *, size_t, size_t,
		   int (*) (const void *, const void *));
enum
{
  MAGIC = 0x5a5a5a50
};
static size_t sorted_size;
static size_t *
header_of (size_t *block)
{
  return block && block[-1] == MAGIC ? block - 2 : block;
}
void *
__wrap_malloc (size_t size)
{
  size_t *header = __real_malloc (size + 16);
  header[1] = MAGIC;
  return header + 2;
}
void *
__wrap_realloc (void *block, size_t size)
{
  if (header_of (block) == block)
    return __real_realloc (block, size);
  return (size_t *)__real_realloc (header_of (block), size + 16) + 2;
}
void
__wrap_free (void *block)
{
  __real_free (header_of (block));
}
void
__wrap_qsort (void *records, size_t count, size_t size,
	      int (*compare) (const void *, const void *))
{
  sorted_size = size;
  __real_qsort (records, count, size, compare);
}
static int
by_key (const void *a, const void *b)
{
  CHECK_ENTRY (*(const struct entry *)a);
  return *(const int *)a - *(const int *)b;
}
int
main (void)
{
  struct entry *all = malloc (10 * sizeof *all);
  for (int i = 0; i < 10; i++)
    all[i] = ENTRY (9 - i);
  all = realloc (HIDE (all), 1 << 20);
  qsort (all, 10, sizeof *all, by_key);
  CHECK (*HIDE (&sorted_size) == sizeof *all);
  for (int i = 0; i < 10; i++)
    CHECK_ENTRY (HIDE (all)[i]);
  free (all);
}
