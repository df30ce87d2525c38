// libstdc++'s other forms of delete forward to the ones that are replaced.
#include "case.h"
#include <new>
static void *
with_header (size_t size, size_t header)
{
  char *block = (char *)aligned_alloc (header, size + header) + header;
  ((size_t *)block)[-1] = 0x5afe5afe5af0;
  return block;
}
void *
operator new (size_t size)
{
  return with_header (size, 16);
}
void *
operator new (size_t size, std::align_val_t alignment)
{
  return with_header (size, (size_t)alignment);
}
void
operator delete (void *block) noexcept
{
  if (block)
    free ((char *)block - 16);
}
void
operator delete (void *block, std::align_val_t alignment) noexcept
{
  if (block)
    free ((char *)block - (size_t)alignment);
}
struct alignas (64) Line
{
  char bytes[64];
};
int
main ()
{
  delete[] HIDE (new char[100]);
  delete[] HIDE (new Line[3]);
  delete HIDE (new Line);
}
