#include "forbid-mmap.h"
int
forbid_mmap (void)
{
  return forbid_mmap_by (prctl);
}
