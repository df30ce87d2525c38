/* A seccomp filter that kills on mmap.  */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
static inline int
forbid_mmap_by (int (*control) (int, ...))
{
  struct sock_filter rules[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 1),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW) };
  control (PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
  return control (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		  &(struct sock_fprog){ sizeof rules / sizeof *rules, rules });
}
