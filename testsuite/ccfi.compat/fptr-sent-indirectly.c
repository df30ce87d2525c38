/* Records leave by ways that no one call shows.  Each has its own type, so
   that no case covers another.  */
#include "case.h"

#include <sys/mman.h>

#define RECORD(name)  \
  struct name         \
  {                   \
    int (*run) (int); \
  }
RECORD (by_pointer);
RECORD (by_callback);
RECORD (by_mapping);

static int ends[2];
static ssize_t (*volatile send_bytes) (int, const void *, size_t) = write;

static int
twice (int n)
{
  return 2 * n;
}

static void
sink (const void *block, size_t size)
{
  CHECK (write (ends[1], block, size) == (ssize_t)size);
}
static void (*volatile current_sink) (const void *, size_t) = sink;

OPAQUE static void
call_in_mirror (int flags)
{
  int file = memfd_create ("mirror", 0);
  CHECK (ftruncate (file, 4096) == 0);
  struct by_mapping *one = mmap (NULL, 4096, PROT_WRITE, flags, file, 0);
  struct by_mapping *other = mmap (NULL, 4096, PROT_READ, flags, file, 0);
  one->run = twice;
  CHECK (HIDE (other)->run (21) == 42);
}

int
main (void)
{
  CHECK (pipe (ends) == 0);
  struct by_pointer first = { twice }, first_copy;
  CHECK (send_bytes (ends[1], &first, sizeof first) > 0);
  CHECK (read (ends[0], &first_copy, sizeof first) > 0);
  CHECK (first_copy.run (21) == 42);

  struct by_callback second = { twice }, second_copy;
  current_sink (&second, sizeof second);
  CHECK (read (ends[0], &second_copy, sizeof second) > 0);
  CHECK (second_copy.run (21) == 42);

  call_in_mirror (MAP_SHARED);
}
