/* With protection keys the vault cannot be read, and a handler that clears the
   saved PKRU to change that is stopped.  */
#include "case.h"
#include <cpuid.h>
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
void __ccfi_sysv_sign_return (void);

static void
open_all_keys (int sig, siginfo_t *info, void *context)
{
  unsigned size, offset, ecx, edx;
  (void)sig, (void)info;
  __cpuid_count (0xd, 9, size, offset, ecx, edx);
  memset ((char *)((ucontext_t *)context)->uc_mcontext.fpregs + offset, 0,
	  sizeof (uint32_t));
}

int
main (void)
{
  int ends[2], status;
  char text[256] = "";
  CHECK (!pipe (ends));
  CHECK (write (ends[1], (void *)__ccfi_sysv_sign_return, 1) < 0
	 && errno == EFAULT);
  if (!fork ())
    {
      dup2 (ends[1], 2);
      sigaction (SIGUSR1,
		 &(struct sigaction){ .sa_sigaction = open_all_keys,
				      .sa_flags = SA_SIGINFO },
		 0);
      _exit (raise (SIGUSR1));
    }
  CHECK (wait (&status) > 0 && WIFSIGNALED (status)
	 && WTERMSIG (status) == SIGABRT);
  CHECK (read (ends[0], text, sizeof text - 1) > 0
	 && strstr (text, "the saved PKRU"));
}
