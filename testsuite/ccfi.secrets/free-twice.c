/* The allocator of secrets gives no block out twice.  */
#include "secrets.h"

#include <signal.h>
#include <sys/wait.h>

static void
refused (void *block)
{
  int status;
  if (fork () == 0)
    {
      close (2);
      ccfi_secret_free (block);
      _exit (0);
    }
  CHECK (wait (&status) > 0 && WTERMSIG (status) == SIGABRT);
}

int
main (void)
{
  char *block = ccfi_secret_alloc (20);
  refused (block + 16);
  refused (block + (1 << 20));
  refused (&block);
  ccfi_secret_free (block);
  refused (block);
  return 0;
}
