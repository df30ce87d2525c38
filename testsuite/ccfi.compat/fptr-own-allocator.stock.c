#include <stddef.h>
#include <string.h>
static _Alignas (16) char heap[1 << 22];
static size_t used;
void *
malloc (size_t size)
{
  size_t *header = (size_t *)(heap + used);
  used += (size + 31) & -16;
  header[0] = size;
  header[1] = -1;
  return header + 2;
}
void
free (void *block)
{
  (void)block;
}
void *
calloc (size_t count, size_t size)
{
  size_t *volatile block = malloc (count * size);
  return block;
}
void *
realloc (void *block, size_t size)
{
  size_t old_size = block ? ((size_t *)block)[-2] : 0;
  void *fresh = malloc (size);
  return block ? memcpy (fresh, block, old_size < size ? old_size : size)
	       : fresh;
}
