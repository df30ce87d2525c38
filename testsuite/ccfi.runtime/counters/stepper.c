/* stepper PROGRAM ARGUMENT...: print how many AES blocks the program encrypts
   after its first SIGWINCH, by stepping through it.  */
#include "case.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

static int
at_last_round_p (pid_t child)
{
  struct user_regs_struct registers;
  CHECK (!ptrace (PTRACE_GETREGS, child, 0, &registers));
  uint64_t code = ptrace (PTRACE_PEEKTEXT, child, registers.rip, 0);
  /* aesenclast, with any REX prefix.  */
  return (code & 0xfffffff0ff) == 0xdd380f4066;
}

int
main (int argc, char **argv)
{
  CHECK (argc > 1);
  pid_t child = fork ();
  if (!child)
    {
      /* Each step would start a restartable sequence again.  */
      setenv ("GLIBC_TUNABLES", "glibc.pthread.rseq=0", 1);
      if (ptrace (PTRACE_TRACEME, 0, 0, 0))
	_exit (77);
      execv (argv[1], argv + 1);
      _exit (1);
    }
  int status, stepping = 0;
  long blocks = 0;
  while (waitpid (child, &status, 0) == child && WIFSTOPPED (status))
    {
      CHECK (WSTOPSIG (status) == SIGWINCH || WSTOPSIG (status) == SIGTRAP);
      stepping |= WSTOPSIG (status) == SIGWINCH;
      blocks += stepping && at_last_round_p (child);
      CHECK (
	  !ptrace (stepping ? PTRACE_SINGLESTEP : PTRACE_CONT, child, 0, 0));
    }
  printf ("%ld\n", blocks);
  return WIFEXITED (status) ? WEXITSTATUS (status) : 1;
}
