/* An object is constructed in one view of a file, and used through another. */
#include "case.h"

#include <new>
#include <sys/mman.h>

struct job
{
  int (*run) (int) = [] (int n) { return 2 * n; };
};

OPAQUE static int
run (const job *each)
{
  return each->run (21);
}

int
main ()
{
  int file = memfd_create ("mirror", 0);
  CHECK (ftruncate (file, 4096) == 0);
  void *one = mmap (nullptr, 4096, PROT_WRITE, MAP_SHARED, file, 0);
  void *other = mmap (nullptr, 4096, PROT_READ, MAP_SHARED, file, 0);
  const char *placed = reinterpret_cast<char *> (new (one) job);
  CHECK (run (reinterpret_cast<const job *> (
	     placed
	     + (reinterpret_cast<intptr_t> (other)
		- reinterpret_cast<intptr_t> (one))))
	 == 42);
}
