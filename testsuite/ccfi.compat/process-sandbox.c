/* Once started, a sandbox may allow little more than anonymous memory, and no
 * /proc.  */
#include "entry.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#define ALLOW(call)                                 \
  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), \
      BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
static int
by_key (const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}
void *cookie = (void *)thrice;
int
main (void)
{
  static const struct entry fixed = { 0, twice };
  struct sock_filter rules[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	  ALLOW (SYS_write),
	  ALLOW (SYS_exit_group),
	  ALLOW (SYS_brk),
	  ALLOW (SYS_mmap),
	  ALLOW (SYS_munmap),
	  ALLOW (SYS_madvise),
	  ALLOW (SYS_futex),
	  ALLOW (SYS_getrandom),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS) };
  prctl (PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
  CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		 &(struct sock_fprog){ sizeof rules / sizeof *rules, rules }));
  struct entry *all = malloc (1 << 20);
  for (int i = 0; i < 20; i++)
    all[i] = ENTRY (20 - i);
  qsort (all, 20, sizeof *all, by_key);
  CHECK_ENTRY (all[3]);
  CHECK_ENTRY (*HIDE (&fixed));
  CHECK (((int (*) (int))*HIDE (&cookie)) (1) == 3);
}
