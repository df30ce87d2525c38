/* Runs a command as if the kernel had no protection keys to give.  */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  struct sock_filter steps[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ, SYS_pkey_alloc, 0, 1),
    BPF_STMT (BPF_RET, SECCOMP_RET_ERRNO | ENOSPC),
    BPF_STMT (BPF_RET, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = { sizeof steps / sizeof *steps, steps };
  setenv ("CCFI_TEST_WITHOUT_KEYS", "1", 1);
  if (argc > 1 && prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
      && prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
    execvp (argv[1], argv + 1);
  return 127;
}
