/* A service starts again where no page may become executable, and no file may
   grow.  Its ifunc resolver runs before the runtime's constructor.  */
#include "entry.h"
#include <sys/prctl.h>
#include <sys/resource.h>

OPAQUE static int
depth (int n)
{
  return n ? depth (n - 1) * 3 % 7 + 1 : 0;
}

__attribute__ ((used)) static int (*choose (void)) (int)
{
  return depth (2) ? twice : thrice;
}
int chosen (int) __attribute__ ((ifunc ("choose")));

int
main (int argc, char **argv)
{
  struct entry entry = ENTRY (1);
  CHECK_ENTRY (*HIDE (&entry));
  CHECK (chosen (1) == 2);
  if (argc > 1)
    return 0;
  CHECK (!setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 0, 0 }));
  /* Before Linux 6.3 only the limit is tried.  */
  prctl (65 /* PR_SET_MDWE */, 1L, 0L, 0L, 0L);
  return execl (argv[0], argv[0], "limited", (char *)0);
}
