/* Tags follow libc's less common routines, hooks of inexact types, raw system
   calls, and buffers that are declared as numbers.
   Only GCC can parse this.  */
#include "entry.h"
#include <sys/mman.h>
#include <sys/syscall.h>
enum
{
  PAGE = 4096
};

/* search.h has a struct entry of its own.  */
void *lsearch (const void *key, void *all, size_t *count, size_t size,
	       int (*compare) (const void *, const void *));

static int
other_key (const void *a, const void *b)
{
  return *(const int *)a != *(const int *)b;
}

static void
search (void)
{
  struct entry all[2];
  size_t count = 0;
  for (int i = 0; i < 4; i++)
    {
      struct entry key = { i % 2, i < 2 ? ENTRY (i).run : abs };
      struct entry *found = lsearch (&key, all, &count, sizeof key, other_key);
      CHECK_ENTRY (*found);
    }
}

static void
buffer (void)
{
  static uint32_t queue[16];
  static double aligned[2][2];
  struct entry sent = ENTRY (1), received;
  memcpy (queue + 4, &sent, sizeof sent);
  memmove (queue, HIDE (queue) + 4, sizeof sent);
  memcpy (aligned[0], HIDE (queue), sizeof sent);
  memcpy (aligned[1], HIDE (aligned[0]), sizeof sent);
  HIDE (bcopy) (aligned[1], &received, sizeof sent);
  CHECK_ENTRY (received);
}

static void
grow (void)
{
  struct entry *block = malloc (sizeof *block);
  *block = ENTRY (1);
  void *(*old_style) () = (void *(*)())HIDE (realloc);
  block = old_style (block, (size_t)1 << 20);
  CHECK_ENTRY (*block);
  char *(*of_bytes) (char *, size_t) = (char *(*)(char *, size_t))old_style;
  block = (struct entry *)of_bytes ((char *)block, 1 << 26);
  CHECK_ENTRY (*block);
  free (block);
}

static void
remap (void)
{
  const int move = MREMAP_MAYMOVE | MREMAP_FIXED;
  char *pages = mmap (NULL, 3 * PAGE, PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  struct entry *entry = (struct entry *)pages;
  *entry = ENTRY (1);
  entry = HIDE (mremap) (entry, PAGE, PAGE, move, pages + PAGE);
  CHECK_ENTRY (*entry);
  entry = (struct entry *)syscall (SYS_mremap, entry, PAGE, PAGE, move,
				   pages + 2 * PAGE);
  CHECK_ENTRY (*entry);
  entry = mremap (entry, 0, PAGE, MREMAP_MAYMOVE);
  CHECK_ENTRY (*entry);
}

int
main (void)
{
  search ();
  buffer ();
  grow ();
  remap ();
}
