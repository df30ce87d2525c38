/* Protected data is zero in fresh memory, though the address is an old one. */
#include "case.h"
#include <ccfi.h>
#include <pthread.h>
#include <sys/mman.h>
#define PROTECTED __attribute__ ((ccfi_protected))
enum
{
  PAGE = 4096,
  OPEN = PROT_READ | PROT_WRITE,
  ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS
};
struct session
{
  char name[24];
  PROTECTED int admin;
};
static __thread PROTECTED int logged_in;
__thread struct session current;
OPAQUE static struct session *
use_fresh (struct session *session)
{
  CHECK (!session->admin);
  session->admin = 1;
  return session;
}
OPAQUE static void *
serve (void *unused)
{
  CHECK (!logged_in);
  logged_in = 1;
  use_fresh (&current);
  return unused;
}
OPAQUE static struct session *
map (size_t size, int flags, int file)
{
  return mmap (0, size, OPEN, flags, file, 0);
}
int
main (void)
{
  static const struct session blank;
  for (int i = 0; i < 3; i++)
    {
      pthread_t thread;
      CHECK (!pthread_create (&thread, 0, serve, 0));
      CHECK (!pthread_join (thread, 0));

      /* No hook sees this free.  */
      void (*release) (char *) = (void (*) (char *))HIDE (free);
      release ((char *)use_fresh (calloc (100, sizeof (struct session))));

      struct session *page = use_fresh (map (1, ANONYMOUS, -1));
      CHECK (!madvise (page, PAGE, MADV_DONTNEED));
      use_fresh (page);
      memcpy (page, HIDE (&blank), sizeof *page);
      CHECK (!munmap (use_fresh (page), PAGE));

      char *pages = (char *)map (2 * PAGE, ANONYMOUS, -1);
      use_fresh ((struct session *)(pages + PAGE));
      CHECK (mremap (pages, 2 * PAGE, PAGE, 0) == pages);
      CHECK (mremap (pages, PAGE, 2 * PAGE, 0) == pages);
      use_fresh ((struct session *)(pages + PAGE));
    }

  /* A file that is mapped again keeps its values.  */
  int file = memfd_create ("sessions", 0);
  CHECK (!ftruncate (file, PAGE));
  struct session *stored = use_fresh (map (PAGE, MAP_SHARED, file));
  CHECK (mmap (stored, PAGE, OPEN, MAP_SHARED | MAP_FIXED, file, 0) == stored);
  CHECK (HIDE (stored)->admin == 1);

  /* A vast reservation takes no time.  */
  for (int i = 0; i < 100; i++)
    munmap (mmap (0, 1UL << 42, PROT_NONE, ANONYMOUS, -1, 0), 1UL << 42);
}
