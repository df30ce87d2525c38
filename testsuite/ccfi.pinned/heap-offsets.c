/* A block with no pool takes 16 offsets, and keeps its alignment and data.  */
#include "spread.h"
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/wait.h>

/* The least that has no pool.  */
enum
{
  LARGE = 1033
};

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
large (void)
{
  return used_and_freed (malloc (LARGE), LARGE);
}

static uintptr_t
cleared (void)
{
  char *block = HIDE ((char *)calloc (LARGE, 1));
  CHECK (!block[0] && !block[LARGE - 1]);
  return used_and_freed (block, LARGE);
}

static uintptr_t
grown (void)
{
  char *block = HIDE (strcpy (malloc (LARGE), "kept"));
  uintptr_t offset = (uintptr_t)block;
  char *moved = realloc (block, 9000);
  CHECK (moved && strcmp (moved, "kept") == 0);
  used_and_freed (moved, 9000);
  return offset;
}

static uintptr_t
outgrown_its_pool (void)
{
  char *moved = realloc (HIDE (strdup ("kept")), LARGE);
  CHECK (moved && strcmp (moved, "kept") == 0);
  return used_and_freed (moved, LARGE);
}

static uintptr_t
aligned (void)
{
  return used_and_freed (aligned_alloc (64, 2048), 2048);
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
      uintptr_t first_small = used_and_freed (malloc (24), 24);
      uintptr_t first_large = large ();
      for (int i = 0; i < 100; i++)
	CHECK (used_and_freed (malloc (24), 24) == first_small
	       && large () == first_large);
      return 0;
    }

  CHECK (evenly_spread (large, 16) && evenly_spread (outgrown_its_pool, 16));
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
