/* A stock library sets a filter that libccfi cannot see.  Calls then fill the
   cache of tags, and a large block with tags is freed.  */
#include "entry.h"
int forbid_mmap (void);
int
main (void)
{
  struct entry *all = HIDE ((struct entry *)malloc (2 << 20));
  all[1000] = ENTRY (1);
  CHECK (forbid_mmap () == 0);
  for (int i = 0; i < 1000; i++)
    CHECK_ENTRY (*HIDE (&all[1000]));
  free (all);
}
