/* Ordinary work, the size of the address space, or tags until none fit.  */
#include "entry.h"
#include <sys/mman.h>
static long
mapped_pages (void)
{
  char text[64] = "";
  FILE *file = fopen ("/proc/self/statm", "r");
  CHECK (file && fgets (text, sizeof text, file));
  fclose (file);
  return strtol (text, 0, 10);
}
int
main (int argc, char **argv)
{
  CHECK (argc == 2);
  size_t count = strcmp (argv[1], "exhaust") ? 1000 : 6000000;
  struct entry *all = malloc (count * sizeof *all);
  CHECK (all);
  for (size_t i = 0; i < count; i++)
    all[i] = ENTRY ((int)i);
  for (size_t i = 0; i < count; i++)
    CHECK_ENTRY (HIDE (all)[i]);
  if (!strcmp (argv[1], "footprint"))
    {
      /* Under the usual limit for locked memory, 8 MiB.  */
      CHECK (mapped_pages () < 2048);
      CHECK (!mlockall (MCL_CURRENT));
    }
}
