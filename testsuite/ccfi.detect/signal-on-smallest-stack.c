/* The report needs more room than the handler's stack has.  */
/* { dg-violation "corrupt function pointer .* in job.run" } */
#include "case.h"
#include <signal.h>
#include <sys/mman.h>

static struct job
{
  void (*run) (void);
} job;

static void
handler (int number)
{
  (void)number;
  HIDE (&job)->run ();
}

int
main (void)
{
  const size_t page = 4096, size = sysconf (_SC_MINSIGSTKSZ);
  char *pages = mmap (0, 16 * page, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (pages != MAP_FAILED && !mprotect (pages, page, PROT_NONE));
  CHECK (!sigaltstack (&(stack_t){ pages + page, 0, size }, 0));
  sigaction (
      SIGUSR1,
      &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK }, 0);
  POKE (&job.run, STRAY_CODE ());
  return raise (SIGUSR1);
}
