/* The cache learns a frequent tag, and a function then takes it from there.

   Threads that replace each other's entries, and one that writes anything but
   a fitting pair of words, cause no false alarm.  */
#include "tag-cache.h"
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

enum
{
  THREADS = 8
};

static int spoil;
static volatile int done;

/* Return whether the cache has the tag of the function that owns SLOT.  */
OPAQUE static int
cached_p (char *slot)
{
  uintptr_t address = PEEK (slot);
  char *entry = cache_entry (address, slot);
  uintptr_t tag = PEEK (entry), key = cache_key (address, slot);
  if ((PEEK (entry + 8) ^ tag) != key)
    return 0;
  POKE (entry, tag ^ spoil);
  POKE (entry + 8, tag ^ spoil ^ key);
  return 1;
}

OPAQUE static int
signed_function (void)
{
  __asm__ ("" ::: "xmm11");
  return HIDE (cached_p) (RETURN_SLOT ()) * 3;
}

static int
count_cached (int calls)
{
  int cached = 0;
  while (calls--)
    cached += signed_function () != 0;
  return cached;
}

/* It signs at many depths and call sites.  */
OPAQUE static unsigned
descend (unsigned path)
{
  if (path < 2)
    return path;
  if (path % 3 == 0)
    return descend (path / 2) * 3 + 1;
  return path % 3 == 1 ? descend (path / 2) * 5 + 2 : descend (path - 1) % 999;
}

static void *
work (void *sum)
{
  for (unsigned path = 0; path < 100000; path++)
    *(unsigned *)sum += descend (path * 40503);
  return NULL;
}

static char *
random_word (void)
{
  return tag_cache () + random () % CACHE_SPAN / 8 * 8;
}

static void *
scribble (void *unused)
{
  while (!done)
    POKE (random_word (), random () % 2 ? PEEK (random_word ()) : 0);
  return unused;
}

OPAQUE static int
count_cached_below (size_t depth, int calls)
{
  char *volatile gap = __builtin_alloca (depth);
  return count_cached (calls) + !gap;
}

/* A cache that is crowded rests, but not for ever.  */
static void
crowd (void)
{
  size_t depth = 0;
  while (count_cached_below (depth += 16, 200) > 0)
    CHECK (depth < CACHE_SPAN);
  CHECK (depth > CACHE_SPAN / 4);
  CHECK (count_cached (100000) == 0);
  for (int round = 0; count_cached (1000) < 900; round++)
    CHECK (round < 10000);
}

int
main (void)
{
  CHECK (count_cached (1000) > 900);

  int status;
  if (fork () == 0)
    {
      close (2);
      spoil = 1;
      _exit (count_cached (1000) < 0);
    }
  CHECK (wait (&status) > 0 && WTERMSIG (status) == SIGABRT);

  crowd ();

  unsigned expected = 0, sums[THREADS] = { 0 };
  work (&expected);
  pthread_t scribbler, threads[THREADS];
  CHECK (!pthread_create (&scribbler, NULL, scribble, NULL));
  for (int i = 0; i < THREADS; i++)
    CHECK (!pthread_create (&threads[i], NULL, work, &sums[i]));
  for (int i = 0; i < THREADS; i++)
    CHECK (!pthread_join (threads[i], NULL) && sums[i] == expected);
  done = 1;
  CHECK (!pthread_join (scribbler, NULL));
}
