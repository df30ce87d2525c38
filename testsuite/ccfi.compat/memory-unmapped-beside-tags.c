/* Pages of tags are given back.  Their neighbours must stay, as must the tags
   of a file that is mapped again, and the pages must serve a second time.  */
#include "entry.h"
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
enum
{
  PAGE = 4096,
  PAGES = 200
};
OPAQUE static char *
map (void *place, int flags, int file)
{
  char *start = mmap (place, PAGES * PAGE, PROT_READ | PROT_WRITE,
		      flags | (place ? MAP_FIXED : 0), file, 0);
  CHECK (start != MAP_FAILED);
  return start;
}
OPAQUE static struct entry *
entry_in (char *pages, int number)
{
  return (struct entry *)(pages + number * PAGE);
}
static void
fill (char *pages)
{
  for (int i = 0; i < PAGES; i++)
    *entry_in (pages, i) = ENTRY (i);
}
static void
unmap_in_turn (char *pages)
{
  for (int first = 0; first < 2; first++)
    for (int i = first; i < PAGES; i += 2)
      {
	CHECK_ENTRY (*entry_in (pages, i));
	munmap (entry_in (pages, i), PAGE);
      }
}
static void *
work (void *unused)
{
  for (int round = 0; round < 20; round++)
    {
      char *pages = map (NULL, MAP_PRIVATE | MAP_ANONYMOUS, -1);
      fill (pages);
      struct entry *before = malloc (2000);
      char *block = malloc (PAGES * PAGE);
      struct entry *after = malloc (2000);
      before[100] = *after = ENTRY (round);
      fill (block);
      free (block);
      CHECK_ENTRY (*HIDE (before + 100));
      CHECK_ENTRY (*HIDE (after));
      unmap_in_turn (pages);
    }
  return unused;
}
int
main (void)
{
  int file = memfd_create ("entries", 0);
  CHECK (!ftruncate (file, PAGES * PAGE));
  char *pages = map (NULL, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  fill (map (pages, MAP_SHARED, file));
  munmap (pages, PAGES * PAGE);
  unmap_in_turn (map (pages, MAP_SHARED, file));

  pthread_t thread;
  mallopt (M_MMAP_MAX, 0);
  pthread_create (&thread, NULL, work, NULL);
  work (NULL);
  pthread_join (thread, NULL);
}
