/* The program starts again under a filter that kills on any system call but
   the loader's and those that the manual lists for start-up.  It knows nothing
   of mseal.  */
#include "entry.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#define ALLOW(call)                                 \
  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), \
      BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
static struct entry early;
static void
prepare (void)
{
  early = ENTRY (1);
}
static void (*const first) (void)
    __attribute__ ((section (".preinit_array"), used))
    = prepare;
int
main (int argc, char **argv)
{
  CHECK_ENTRY (*HIDE (&early));
  if (argc > 1)
    return 0;
  struct sock_filter rules[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	  ALLOW (SYS_execve),
	  ALLOW (SYS_brk),
	  ALLOW (SYS_access),
	  ALLOW (SYS_fstat),
	  ALLOW (SYS_newfstatat),
	  ALLOW (SYS_read),
	  ALLOW (SYS_pread64),
	  ALLOW (SYS_close),
	  ALLOW (SYS_munmap),
	  ALLOW (SYS_arch_prctl),
	  ALLOW (SYS_set_tid_address),
	  ALLOW (SYS_set_robust_list),
	  ALLOW (SYS_rseq),
	  ALLOW (SYS_prlimit64),
	  ALLOW (SYS_exit_group),
	  ALLOW (SYS_openat),
	  ALLOW (SYS_getrandom),
	  ALLOW (SYS_mmap),
	  ALLOW (SYS_mprotect),
	  ALLOW (SYS_madvise),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS) };
  prctl (PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
  CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		 &(struct sock_fprog){ sizeof rules / sizeof *rules, rules }));
  return execl (argv[0], argv[0], "filtered", (char *)0);
}
