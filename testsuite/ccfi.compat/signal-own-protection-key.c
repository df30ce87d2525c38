/* A handler opens the program's own protection key for the code that it has
   interrupted.  */
/* { dg-require-cpu ospke } */
#include "case.h"
#include <cpuid.h>
#include <signal.h>
#include <sys/mman.h>

static void
grant (int number, siginfo_t *info, void *context)
{
  unsigned size, offset, ecx, edx;
  CHECK (number == SIGSEGV && info->si_code == SEGV_PKUERR);
  __cpuid_count (0xd, 9, size, offset, ecx, edx);
  char *area = (char *)((ucontext_t *)context)->uc_mcontext.fpregs;
  *(uint32_t *)(area + offset) &= ~(3U << 2 * info->si_pkey);
}

int
main (void)
{
  int key = pkey_alloc (0, PKEY_DISABLE_ACCESS);
  char *page = mmap (0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (key > 0 && !pkey_mprotect (page, 4096, PROT_READ, key));
  sigaction (
      SIGSEGV,
      &(struct sigaction){ .sa_sigaction = grant, .sa_flags = SA_SIGINFO }, 0);
  CHECK (*(volatile char *)page == 0);
}
