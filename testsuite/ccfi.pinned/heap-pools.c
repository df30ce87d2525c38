/* A small block is any of 16, and takes no more room than stock.  */
#include "spread.h"
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

static void *(*allocator) (void);

static void *
tiny (void)
{
  return malloc (1);
}

static void *
largest (void)
{
  return malloc (1032);
}

static void *
cleared (void)
{
  char *block = HIDE ((char *)calloc (10, 10));
  for (size_t i = 0; i < malloc_usable_size (block); i++)
    CHECK (!block[i]);
  return block;
}

static void *
grown (void)
{
  char *block = realloc (HIDE (strdup ("kept")), 200);
  CHECK (block && strcmp (block, "kept") == 0);
  return block;
}

static void *
aligned (void)
{
  char *block = HIDE ((char *)aligned_alloc (128, 384));
  CHECK ((uintptr_t)block % 128 == 0);
  return block;
}

/* Return how many other addresses have come up since this one last did, less
   one.  That is even only if the past says nothing about the choice.  */
static uintptr_t
age (void)
{
  static uintptr_t recent[17];
  char *block = HIDE ((char *)allocator ());
  uintptr_t address = (uintptr_t)block;
  memset (block, 0xff, malloc_usable_size (block));
  free (HIDE (block));
  CHECK (address != recent[0]);
  size_t place = 1;
  while (place < 16 && recent[place] != address)
    place++;
  memmove (recent + 1, recent, place * sizeof *recent);
  recent[0] = address;
  return place - 1;
}

static int
chooses_evenly (void *(*allocate) (void))
{
  allocator = allocate;
  for (int i = 0; i < 2000; i++)
    age ();
  return evenly_spread (age, 1);
}

static size_t
in_use (void)
{
  return mallinfo2 ().uordblks;
}

static void
check_density (void)
{
  free (HIDE ((char *)malloc (24)));
  size_t before = in_use ();
  for (int i = 0; i < 10000; i++)
    CHECK (HIDE ((char *)malloc (24)));
  CHECK (in_use () - before <= 10100 * 32);
}

static void
check_heap_shrinks (void)
{
  static char *blocks[20000];
  size_t before = mallinfo2 ().arena;
  for (int i = 0; i < 20000; i++)
    blocks[i] = HIDE ((char *)malloc (500));
  CHECK (mallinfo2 ().arena > before + 9000000);
  for (int i = 0; i < 20000; i++)
    free (blocks[i]);
  CHECK (mallinfo2 ().arena < before + 1000000);
}

static void *
use_every_size (void *unused)
{
  for (size_t size = 1; size <= 1032; size += 8)
    free (HIDE ((char *)malloc (size)));
  free (aligned ());
  return unused;
}

static void
check_threads_give_back (void)
{
  size_t before = in_use ();
  for (int i = 0; i < 20; i++)
    {
      pthread_t thread;
      CHECK (pthread_create (&thread, NULL, use_every_size, NULL) == 0
	     && pthread_join (thread, NULL) == 0);
    }
  /* The first leaves an arena, and a stack to be used again.  */
  CHECK (in_use () < before + 20000);
}

/* Return a digest of the next addresses that a child gets.  */
static uintptr_t
choices_of_child (pid_t (*spawn) (void))
{
  int ends[2], status;
  uintptr_t digest = 0;
  CHECK (pipe (ends) == 0);
  if (spawn () == 0)
    {
      for (int i = 0; i < 16; i++)
	digest = digest * 1000003 + (uintptr_t)HIDE ((char *)tiny ());
      _exit (write (ends[1], &digest, sizeof digest) != sizeof digest);
    }
  CHECK (wait (&status) > 0 && status == 0);
  CHECK (read (ends[0], &digest, sizeof digest) == sizeof digest);
  close (ends[0]);
  close (ends[1]);
  return digest;
}

static void
check_children_differ (void)
{
  extern pid_t _Fork (void); /* NOLINT */
  /* A new seed may be due anyway, but not each time.  */
  for (int i = 0; i < 3; i++)
    {
      CHECK (choices_of_child (fork) != choices_of_child (fork));
      CHECK (choices_of_child (_Fork) != choices_of_child (_Fork));
      for (int j = 0; j < 50; j++)
	free (HIDE ((char *)tiny ()));
    }
}

static void
check_double_free_in_pool (void)
{
  int status;
  if (fork () == 0)
    {
      close (STDERR_FILENO);
      char *block = HIDE ((char *)largest ());
      char *again = HIDE (block);
      free (block);
      /* Moves it into the pool.  */
      CHECK (HIDE ((char *)largest ()) != again);
      free (again);
      _exit (0);
    }
  CHECK (wait (&status) > 0 && WTERMSIG (status) == SIGABRT);
}

static void
check_pools_yield_to_need (void)
{
  static volatile size_t too_much = SIZE_MAX / 4;
  free (HIDE ((char *)largest ()));
  size_t before = mallinfo2 ().uordblks;
  CHECK (!HIDE ((char *)malloc (too_much)));
  CHECK (mallinfo2 ().uordblks < before);
}

int
main (void)
{
  check_heap_shrinks ();
  CHECK (chooses_evenly (tiny) && chooses_evenly (largest));
  CHECK (chooses_evenly (cleared) && chooses_evenly (grown));
  CHECK (chooses_evenly (aligned));
  check_double_free_in_pool ();
  check_children_differ ();
  check_density ();
  check_threads_give_back ();
  check_pools_yield_to_need ();
}
