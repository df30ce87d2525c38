/* The program sets a filter without importing prctl.  A large block with tags
   is freed under it.  */
#include "entry.h"
#include "forbid-mmap.h"
#include <dlfcn.h>
int
main (void)
{
  struct entry *all = HIDE ((struct entry *)malloc (2 << 20));
  all[1000] = ENTRY (1);
  CHECK (forbid_mmap_by (dlsym (RTLD_DEFAULT, "prctl")) == 0);
  CHECK_ENTRY (*HIDE (&all[1000]));
  free (all);
}
