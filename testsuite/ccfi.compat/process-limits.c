/* The program starts under a 256 MiB address-space limit and a ban on new
 * executable memory.  */
#include "entry.h"
#include <sys/prctl.h>
#include <sys/resource.h>
int
main (int argc, char **argv)
{
  if (argc == 1)
    {
      setrlimit (RLIMIT_AS, &(struct rlimit){ 256 << 20, 256 << 20 });
      prctl (65 /* PR_SET_MDWE */, 1L, 0L, 0L, 0L);
      return execl (argv[0], argv[0], "limited", (char *)0);
    }
  struct entry *all = malloc (1000000 * sizeof *all);
  CHECK (all);
  for (int i = 0; i < 1000000; i++)
    all[i] = ENTRY (i);
  for (int i = 0; i < 1000000; i++)
    CHECK_ENTRY (HIDE (all)[i]);
}
