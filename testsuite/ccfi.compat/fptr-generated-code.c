/* Code made at run time, as by a JIT or libffi.  */
#include "entry.h"
#include <sys/mman.h>
OPAQUE static void
bind (struct entry *e, void *code)
{
  e->run = (int (*) (int))code;
}
int
main (void)
{
  struct entry e;
  char *page = mmap (0, 4096, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy (page + 64, "\x8d\x47\x05\xc3", 4); /* lea 5(%rdi), %eax; ret */
  mprotect (page, 4096, PROT_READ | PROT_EXEC);
  bind (&e, page + 64);
  CHECK (e.run (1) == 6);
}
