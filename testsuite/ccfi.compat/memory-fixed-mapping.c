/* Tags stay out of a hole that the program unmaps and then maps again.  */
#include "entry.h"
#include <sys/mman.h>
enum
{
  SIZE = 16 << 20,
  COUNT = 600
};
static struct
{
  struct entry entry;
  char buffer[4096];
} sessions[COUNT];
int
main (void)
{
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
  char *hole = mmap (0, SIZE, PROT_NONE, flags, -1, 0);
  CHECK (hole != MAP_FAILED && !munmap (hole, SIZE));
  for (int i = 0; i < COUNT; i++)
    HIDE (sessions)[i].entry = ENTRY (i);
  CHECK (mmap (hole, SIZE, PROT_NONE, flags | MAP_FIXED, -1, 0) == hole);
  for (int i = 0; i < COUNT; i++)
    CHECK_ENTRY (HIDE (sessions)[i].entry);
}
