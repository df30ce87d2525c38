/* pthread_cancel starts no thread, and calls no function of the program's.  */
/* { dg-options "-Wl,--wrap=pthread_cancel -fno-lto" } */
#include "case.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

OPAQUE void
backtrace (const char *why)
{
  CHECK (!why);
  _exit (1);
}

static pthread_t thread;
int __real_pthread_cancel (pthread_t);

int
__wrap_pthread_cancel (pthread_t target)
{
  CHECK (target == thread);
  return __real_pthread_cancel (target);
}

static void *
work (void *unused)
{
  for (;;)
    pause ();
  return unused;
}

int
main (void)
{
  struct sock_filter rules[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
	  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 1, 0),
	  BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_clone3, 0, 1),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	  BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW) };
  void *result;
  CHECK (!pthread_create (&thread, NULL, work, NULL));
  prctl (PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
  CHECK (prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, 1L) < 0);
  CHECK (!prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
		 &(struct sock_fprog){ sizeof rules / sizeof *rules, rules }));
  CHECK (!pthread_cancel (thread) && !pthread_join (thread, &result));
  CHECK (result == PTHREAD_CANCELED);
}
