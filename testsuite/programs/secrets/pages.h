/* A thread that sends all that its process can read of itself down a pipe,
   again and again, and then ends the process.  */
#ifndef PAGES_H
#define PAGES_H
#include "case.h"

#include <pthread.h>

enum
{
  PAGE = 4096,
  SCANS = 40
};

/* The kernel copies a page with the rights of this thread.  */
static void
send_pages (int pipe)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  char line[1024], *next;
  static char buffer[PAGE]; /* A new one could cover what another has left.  */
  setbuffer (maps, buffer, sizeof buffer);
  while (fgets (line, sizeof line, maps))
    {
      uintptr_t start = strtoul (line, &next, 16);
      uintptr_t end = strtoul (next + 1, &next, 16);
      for (; next[2] == 'w' && start < end; start += PAGE)
	if (write (pipe, (void *)start, PAGE) < 0)
	  break;
    }
  fclose (maps);
}

static void *
send_memory (void *pipe)
{
  unsigned state = 1;
  for (int scan = 0; scan < SCANS; scan++)
    {
      usleep (rand_r (&state) % 20000);
      send_pages (*(int *)pipe);
    }
  _exit (0);
}

static inline void
start_sending (int *pipe)
{
  pthread_t sender;
  pthread_attr_t small;
  pthread_attr_init (&small);
  pthread_attr_setstacksize (&small, 1 << 16);
  CHECK (pthread_create (&sender, &small, send_memory, pipe) == 0);
}
#endif
