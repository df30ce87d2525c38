/* The program runs itself again with system calls that fail.  */
#include "case.h"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* Run PROGRAM with the system call NUMBER answering ERROR, or succeeding idly
   if that is 0.  It must refuse to start, and print MESSAGE.  */
static void
check_refusal (char *program, int number, int error, char *options,
	       const char *message)
{
  int ends[2], status;
  char text[512] = "";
  CHECK (!pipe (ends));
  if (!fork ())
    {
      struct sock_filter rules[]
	  = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	      BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
	      BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
	      BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW) };
      dup2 (ends[1], 2);
      prctl (PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
      CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		     &(struct sock_fprog){ 4, rules }));
      execve (program, (char *[]){ program, "child", 0 },
	      (char *[]){ options, 0 });
      _exit (1);
    }
  close (ends[1]);
  CHECK (read (ends[0], text, sizeof text - 1) > 0 && wait (&status) > 0);
  CHECK (WIFEXITED (status) && WEXITSTATUS (status) == 127);
  CHECK (strstr (text, message) && strstr (text, "mode=off"));
}

int
main (int argc, char **argv)
{
  if (argc > 1)
    return 0;
  check_refusal (argv[0], SYS_getrandom, ENOSYS,
		 "CCFI_OPTIONS=", "no entropy");
  /* To the probe, this is a kernel that can read the vault.  */
  check_refusal (argv[0], SYS_access, ENOENT, "CCFI_OPTIONS=require_xom=1",
		 "no protection key");
}
