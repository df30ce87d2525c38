/* libc fills in, keeps and hands back callbacks of its own types.  */
#include "case.h"
#include <obstack.h>
#include <signal.h>
#define obstack_chunk_alloc malloc
#define obstack_chunk_free free
static int exits;
static void
leave (void)
{
  _exit (exits);
}
static void
edit (int sig, siginfo_t *info, void *context)
{
  (void)sig, (void)info;
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += 2; /* Past the ud2. */
}
int
main (void)
{
  struct obstack pool;
  obstack_init (&pool);
  pool.freefun (pool.extra_arg = 0, 0);
  CHECK (HIDE (&pool)->chunkfun && obstack_alloc (&pool, 10000));
  CHECK (*HIDE (&obstack_alloc_failed_handler));
  sigaction (
      SIGILL,
      &(struct sigaction){ .sa_sigaction = edit, .sa_flags = SA_SIGINFO }, 0);
  __asm__ volatile ("ud2");
  atexit (leave);
  return 1;
}
