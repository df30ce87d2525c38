/* growth NAME SIZE: do a job whose cost should grow no faster than its size.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum
{
  PAGE = 4096,
  ROUNDS = 200000
};

typedef long callback (long);

struct task
{
  callback *step;
  long argument;
};

static long
increment (long n)
{
  return n + 1;
}

/* Return POINTER, unless it is null, as one that the optimiser cannot follow.
 */
static void *
opaque (void *pointer)
{
  if (!pointer || pointer == MAP_FAILED)
    errx (1, "out of memory");
  static void *volatile hidden;
  hidden = pointer;
  return hidden;
}

static void *
map (size_t size, int rights)
{
  return opaque (mmap (NULL, size, PROT_READ | PROT_WRITE | rights,
		       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static void
fill_and_call (struct task *task)
{
  *task = (struct task){ increment, 0 };
  task = opaque (task);
  task->argument = task->step (task->argument);
}

static void *
append_tasks (void *count)
{
  struct task *tasks = NULL;
  for (long i = 0; i < *(long *)count; i++)
    {
      tasks = opaque (realloc (tasks, (i + 1) * sizeof *tasks));
      fill_and_call (&tasks[i]);
    }
  free (tasks);
  return NULL;
}

static void
append_in_thread (long count)
{
  pthread_t thread;
  if (pthread_create (&thread, NULL, append_tasks, &count) != 0)
    errx (1, "no thread");
  pthread_join (thread, NULL);
}

/* A program that imports dlopen gives back no tags.  */
#ifdef OPEN_MODULES
/* COUNT copies of an empty library are loaded meanwhile.  */
static void
call_generated_code (long count)
{
  static const unsigned char just_return = 0xc3;
  for (long i = 1; i <= count; i++)
    {
      char path[32];
      snprintf (path, sizeof path, "./empty-%ld.so", i);
      if (!dlopen (path, RTLD_NOW))
	errx (1, "%s", dlerror ());
    }
  void *code = memcpy (map (PAGE, PROT_EXEC), &just_return, 1);
  for (long i = 0; i < 10L * ROUNDS; i++)
    ((void (*) (void))opaque (code)) ();
}
#endif

static void
use_each_page_once (long pages)
{
  char *arena = map (pages * PAGE, 0);
  for (long i = 0; i < pages; i++)
    {
      fill_and_call ((struct task *)(arena + i * PAGE));
      munmap (arena + i * PAGE, PAGE);
    }
}

static void
map_again_and_again (long rounds)
{
  for (long i = 0; i < rounds; i++)
    {
      struct task *task = map (PAGE, 0);
      fill_and_call (task);
      munmap (task, PAGE);
    }
}

/* The block has one callback.  */
static void
free_large_block (long kibibytes)
{
  for (long i = 0; i < ROUNDS; i++)
    {
      struct task *task = opaque (malloc (kibibytes << 10));
      fill_and_call (task);
      free (task);
    }
}

static __thread struct output
{
  callback *flush;
  long used;
  char bytes[4 * PAGE];
} output = { .flush = increment };

__attribute__ ((noinline)) static void
put_byte (char byte)
{
  output.bytes[output.used++] = byte;
  if (output.used == sizeof output.bytes)
    output.used = ((struct output *)opaque (&output))->flush (-1);
}

static void
put_bytes (long count)
{
  for (long i = 0; i < count; i++)
    put_byte ((char)i);
}

/* Each level signs its return address, for a slot of its own.  */
static long
descend (long depth)
{
  static callback *volatile const next = descend;
  return depth ? next (depth - 1) + 1 : 0;
}

static void
recurse (long depth)
{
  for (long calls = 0; calls < 20L * ROUNDS;)
    calls += descend (depth);
}

static void *
recurse_a_little (void *unused)
{
  for (int i = 0; i < ROUNDS / 20; i++)
    descend (20);
  return unused;
}

static void
recurse_in_threads (long count)
{
  pthread_t *threads = opaque (calloc (count, sizeof *threads));
  for (long i = 0; i < count; i++)
    if (pthread_create (&threads[i], NULL, recurse_a_little, NULL))
      errx (1, "cannot start a thread");
  for (long i = 0; i < count; i++)
    pthread_join (threads[i], NULL);
  free (threads);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (long);
  } jobs[] = {
#ifdef OPEN_MODULES
    { "generated", call_generated_code },
#endif
    { "realloc", append_in_thread },	  { "arena", use_each_page_once },
    { "remap", map_again_and_again },	  { "free", free_large_block },
    { "thread-local", put_bytes },	  { "recursion", recurse },
    { "threads", recurse_in_threads }
  };
  for (size_t i = 0; argc == 3 && i < sizeof jobs / sizeof *jobs; i++)
    if (strcmp (argv[1], jobs[i].name) == 0)
      {
	jobs[i].run (strtol (argv[2], NULL, 10));
	return 0;
      }
  errx (2, "usage: growth NAME SIZE");
}
