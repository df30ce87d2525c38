/* The program's own allocator is asked nothing that the program does not ask,
   and its realloc may copy by hand and be inlined.  */
/* { dg-options "-fno-builtin" } */
#include "entry.h"
#define SIZE_OF(block) (((size_t *)(block))[-1])
#define KEPT __attribute__ ((used))
static _Alignas (16) char arena[1 << 20];
static size_t used;
KEPT void *
malloc (size_t size)
{
  char *block = arena + used + 16;
  used += (size + 31) & -16;
  SIZE_OF (block) = size;
  return block;
}
KEPT void
free (void *block)
{
  if (block)
    SIZE_OF (block) = -1;
}
KEPT size_t
malloc_usable_size (void *block)
{
  (void)block;
  _exit (1);
}
KEPT void *
calloc (size_t count, size_t size)
{
  return malloc (count * size);
}
KEPT void *
realloc (void *block, size_t size)
{
  volatile char *fresh = malloc (size);
  for (size_t i = 0; block && i < size && i < SIZE_OF (block); i++)
    fresh[i] = ((char *)block)[i];
  return (char *)fresh;
}
int
main (void)
{
  struct entry *entry = malloc (sizeof *entry);
  *HIDE (entry) = ENTRY (1);
  entry = realloc (entry, 100);
  CHECK_ENTRY (*HIDE (entry));
  entry = HIDE (realloc) (entry, 200);
  CHECK_ENTRY (*HIDE (entry));
  HIDE (free) (malloc (1));
  free (entry);
}
