/* Every allocator takes 16 offsets, keeps its alignment, and keeps the data.
 */
#include "spread.h"
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/wait.h>

static uintptr_t
used_and_freed (void *block, size_t size)
{
  uintptr_t address = (uintptr_t)block;
  CHECK (block && malloc_usable_size (block) >= size);
  memset (HIDE ((char *)block), 0xff, malloc_usable_size (block));
  free (block);
  return address;
}

static uintptr_t
small (void)
{
  return used_and_freed (malloc (24), 24);
}

static uintptr_t
large (void)
{
  return used_and_freed (malloc (5000), 5000);
}

static uintptr_t
cleared (void)
{
  char *block = HIDE ((char *)calloc (10, 10));
  CHECK (!block[0] && !block[99]);
  return used_and_freed (block, 100);
}

static uintptr_t
grown (void)
{
  char *block = HIDE (strdup ("kept"));
  uintptr_t offset = (uintptr_t)block;
  char *moved = realloc (block, 3000);
  CHECK (moved && strcmp (moved, "kept") == 0);
  used_and_freed (moved, 3000);
  return offset;
}

static uintptr_t
aligned (void)
{
  return used_and_freed (aligned_alloc (64, 64), 64);
}

static uintptr_t
page_aligned (void)
{
  return used_and_freed (valloc (10), 10);
}

/* At every offset, libc must still notice.  */
static void
double_frees (size_t size)
{
  for (int i = 0; i < 100; i++)
    {
      int status;
      if (fork () == 0)
	{
	  close (STDERR_FILENO);
	  char *block = HIDE ((char *)malloc (size));
	  char *again = HIDE (block);
	  /* Keeps it from joining the top of the heap.  */
	  (void)HIDE ((char *)malloc (size));
	  free (block);
	  free (again);
	  _exit (0);
	}
      CHECK (wait (&status) > 0 && WTERMSIG (status) == SIGABRT);
    }
}

int
main (int argc, char **argv)
{
  if (argc > 1)
    {
      uintptr_t first = small ();
      for (int i = 0; i < 100; i++)
	CHECK (small () == first);
      return 0;
    }

  CHECK (evenly_spread (small, 16) && evenly_spread (large, 16));
  CHECK (evenly_spread (cleared, 16) && evenly_spread (grown, 16));
  CHECK (evenly_spread (aligned, 64) && evenly_spread (page_aligned, 4096));
  CHECK (used_and_freed (aligned_alloc (1 << 16, 1), 1) % (1 << 16) == 0);
  double_frees (24);
  double_frees (5000);
  volatile size_t huge = SIZE_MAX - 100;
  CHECK (!HIDE ((char *)malloc (huge)) && errno == ENOMEM
	 && !HIDE ((char *)calloc (huge, 2)));

  setenv ("GLIBC_TUNABLES", "glibc.malloc.random_offset=0", 1);
  execl (argv[0], argv[0], "off", NULL);
  return 1;
}
