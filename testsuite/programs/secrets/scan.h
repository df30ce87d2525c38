/* Looks for secrets in all that a busy process can read of itself.

     PROGRAM use     runs each operation once, for ccfi-secrets
     PROGRAM scan    prints each value that it finds, or "none"

   A thread of the child sends its pages to the parent, which alone knows what
   to look for.  The including file defines the three functions below.  */
#ifndef SCAN_H
#define SCAN_H
#include "case.h"

#include <ccfi.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

enum
{
  SEED_SIZE = 32,
  PAGE = 4096,
  NEEDLE_SIZE = 8,
  SCANS = 40
};

/* Read the seed from FILE, to secret memory.  */
static void take_seed (int file);
static void operate (void);
/* Call look_for with all that comes from SEED.  */
static void derive (const unsigned char *seed);

static struct
{
  const char *name;
  unsigned char bytes[NEEDLE_SIZE];
  int found;
} needles[16];
static int needle_count;

/* Not its first bytes, which a cipher may clamp or an allocator reuse.  */
static void
look_for (const char *name, const void *value)
{
  needles[needle_count].name = name;
  memcpy (needles[needle_count++].bytes, (const char *)value + 16,
	  NEEDLE_SIZE);
}

/* The kernel copies a page with the rights of this thread.  */
static void *
send_memory (void *pipe)
{
  unsigned state = 1;
  for (int scan = 0; scan < SCANS; scan++)
    {
      usleep (rand_r (&state) % 20000);
      FILE *maps = fopen ("/proc/self/maps", "r");
      char line[1024], *next;
      while (fgets (line, sizeof line, maps))
	{
	  uintptr_t start = strtoul (line, &next, 16);
	  uintptr_t end = strtoul (next + 1, &next, 16);
	  for (; next[2] == 'w' && start < end; start += PAGE)
	    if (write (*(int *)pipe, (void *)start, PAGE) < 0)
	      break;
	}
      fclose (maps);
    }
  _exit (0);
}

static void
be_scanned (int seed, int pages)
{
  pthread_t scanner;
  pthread_attr_t small;
  take_seed (seed);
  operate ();
  pthread_attr_init (&small);
  pthread_attr_setstacksize (&small, 1 << 16);
  CHECK (pthread_create (&scanner, &small, send_memory, &pages) == 0);
  for (;;)
    operate ();
}

static void
search (FILE *pages)
{
  char page[PAGE];
  size_t count = 0;
  for (; fread (page, PAGE, 1, pages) == 1; count++)
    for (int i = 0; i < needle_count; i++)
      needles[i].found |= !!memmem (page, PAGE, needles[i].bytes, NEEDLE_SIZE);
  CHECK (count > SCANS);
  int found = 0;
  for (int i = 0; i < needle_count; i++)
    if (needles[i].found)
      found = printf ("%s\n", needles[i].name);
  if (!found)
    puts ("none");
}

int
main (int argc, char **argv)
{
  int seed[2], pages[2], status;
  CHECK (argc == 2 && pipe (seed) == 0 && pipe (pages) == 0);
  if (fork () == 0)
    {
      if (strcmp (argv[1], "scan") == 0)
	be_scanned (seed[0], pages[1]);
      take_seed (seed[0]);
      operate ();
      return 0;
    }
  close (pages[1]);
  unsigned char bytes[SEED_SIZE];
  unsigned state = 22;
  for (int i = 0; i < SEED_SIZE; i++)
    bytes[i] = 1 + rand_r (&state) % 255;
  CHECK (write (seed[1], bytes, sizeof bytes) == sizeof bytes);
  if (strcmp (argv[1], "scan") == 0)
    {
      derive (bytes);
      search (fdopen (pages[0], "r"));
    }
  CHECK (wait (&status) > 0 && status == 0);
  return 0;
}
#endif
