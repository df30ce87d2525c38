/* An alternate stack with no room to spare, above a guard page.  */
#include "case.h"
#include <signal.h>
#include <sys/mman.h>

static void
handle_on_smallest_stack (int number, void (*handler) (int))
{
  /* Without AVX-512 a frame needs less than the kernel accepts.  */
  const size_t page = 4096, accepted = 2048, frame = sysconf (_SC_MINSIGSTKSZ);
  const size_t size = frame > accepted ? frame : accepted;
  char *pages = mmap (0, page + size, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (pages != MAP_FAILED && !mprotect (pages, page, PROT_NONE));
  CHECK (!sigaltstack (&(stack_t){ pages + page, 0, size }, 0));
  sigaction (
      number,
      &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK }, 0);
}
