/* Stderr starts as a deleted file, so the data file that takes its descriptor
   may get its inode too.  No report lands there.  */
#include "ops.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
int
main (int argc, char **argv)
{
  char name[] = "dataXXXXXX";
  if (argc > 1)
    {
      struct ops o;
      close (STDERR_FILENO);
      CHECK (creat (argv[1], 0600) == STDERR_FILENO);
      fill (&o);
      POKE (&o.run, STRAY_CODE ());
      return o.run (1);
    }
  int first = mkstemp (name), status;
  CHECK (first >= 0 && !unlink (name));
  int go[2];
  CHECK (!pipe (go));
  if (!fork ())
    {
      dup2 (first, STDERR_FILENO);
      close (first);
      close (go[1]);
      CHECK (read (go[0], &status, 1) == 0);
      execl ("/proc/self/exe", *argv, name, NULL);
    }
  close (first);
  close (go[1]);
  struct stat data;
  CHECK (wait (&status) > 0 && WIFSIGNALED (status));
  CHECK (!stat (name, &data) && !unlink (name) && data.st_size == 0);
}
