/* The documented ways to change where a program resumes.  */
#include "case.h"
#include <ccfi.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

static jmp_buf original, copy;

static void
elsewhere (void)
{
  longjmp (copy, 1);
}

static void
leave_by_setcontext (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  setcontext (context);
  _exit (1);
}

int
main (void)
{
  if (!setjmp (original))
    {
      memcpy (copy, original, sizeof copy);
      ucontext_t context;
      getcontext (&context);
      context.uc_mcontext.gregs[REG_RIP] = (greg_t)elsewhere;
      context.uc_mcontext.gregs[REG_RSP] -= 1024 + 8;
      ccfi_sign_context (&context);
      setcontext (&context);
      return 1;
    }

  struct sigaction action
      = { .sa_sigaction = leave_by_setcontext, .sa_flags = SA_SIGINFO };
  sigaction (SIGUSR1, &action, NULL);
  CHECK (raise (SIGUSR1) == 0);
}
