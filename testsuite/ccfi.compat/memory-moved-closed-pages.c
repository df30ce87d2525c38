/* mremap moves pages that cannot be read: emptied ones, ones that are opened
   again, and ones past the end of their file.  */
#include "entry.h"
#include <ccfi.h>
#include <pthread.h>
#include <sys/mman.h>
enum
{
  SIZE = 8192,
  OPEN = PROT_READ | PROT_WRITE,
  ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS
};
struct record
{
  struct entry entry;
  __attribute__ ((ccfi_protected)) int owner;
};
OPAQUE static struct record *
fill (int flags, int file)
{
  struct record *record = mmap (0, SIZE, OPEN, flags, file, 0);
  CHECK (record != MAP_FAILED);
  record->entry = ENTRY (1);
  record->owner = 7;
  return record;
}
OPAQUE static struct record *
move (struct record *record)
{
  void *room = mmap (0, SIZE, PROT_NONE, ANONYMOUS, -1, 0);
  record = mremap (record, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, room);
  CHECK (record == room);
  return record;
}
static void *
work (void *unused)
{
  struct record *record = fill (ANONYMOUS, -1);
  CHECK (mmap (record, SIZE, PROT_NONE, ANONYMOUS | MAP_FIXED, -1, 0));
  move (record);

  record = fill (ANONYMOUS, -1);
  CHECK (!mprotect (record, SIZE, PROT_NONE));
  record = move (move (record));
  CHECK (!mprotect (record, SIZE, OPEN));
  record = move (record);
  CHECK_ENTRY (record->entry);
  CHECK (record->owner == 7);

  int file = memfd_create ("records", 0);
  CHECK (!ftruncate (file, SIZE));
  record = fill (MAP_SHARED, file);
  CHECK (!ftruncate (file, 0));
  move (record);
  return unused;
}
int
main (void)
{
  pthread_t thread;
  work (0);
  CHECK (!pthread_create (&thread, 0, work, 0) && !pthread_join (thread, 0));
}
