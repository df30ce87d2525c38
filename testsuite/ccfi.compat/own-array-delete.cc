// libstdc++ hands a nothrow delete[] on to the program's, not to free.
#include "case.h"

#include <new>

alignas (64) static unsigned char arena[1024];
static int deletions;

static void *
take ()
{
  memset (arena, 0x7b, sizeof arena);
  return arena + 128;
}

void *
operator new[] (size_t)
{
  return take ();
}

void *
operator new[] (size_t, std::align_val_t)
{
  return take ();
}

void
operator delete[] (void *) noexcept
{
  deletions++;
}

void
operator delete[] (void *, std::align_val_t) noexcept
{
  deletions++;
}

template <size_t Alignment> struct alignas (Alignment) failing
{
  OPAQUE
  failing ()
  {
    throw 1;
  }
};

template <size_t Alignment>
static int
attempt ()
{
  try
    {
      return !HIDE (new (std::nothrow) failing<Alignment>[2]);
    }
  catch (int)
    {
      return deletions;
    }
}

int
main ()
{
  CHECK (attempt<8> () == 1);
  CHECK (attempt<64> () == 2);
  return 0;
}
