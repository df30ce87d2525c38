/* Getting ready for a report before the program enters its own sandbox.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/callable.h"
#include "libccfi/modules/modules.h"
#include "libccfi/support/counters.h"
#include "libccfi/support/filters.h"
#include "libccfi/support/log.h"
#include "libccfi/support/output.h"
#include "libccfi/tags/facts.h"

#include <linux/seccomp.h>
#include <signal.h>

/* All that we can use of what the strict mode allows.  */
static const struct sock_filter only_write[]
    = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS,
		  offsetof (struct seccomp_data, nr)),
	BPF_JUMP (BPF_JMP | BPF_JEQ, SYS_write, 0, 1),
	BPF_STMT (BPF_RET, SECCOMP_RET_ALLOW),
	BPF_STMT (BPF_RET, SECCOMP_RET_KILL_THREAD) };

void
__ccfi_before_filter (size_t call, size_t mode, void *filter)
{
  bool by_prctl = call == SYS_prctl;
  struct sock_fprog strict
      = { ARRAY_LENGTH (only_write), (struct sock_filter *)only_write };
  /* With seccomp itself, libraries ask for the strict mode only to probe.  */
  if (by_prctl && (uint32_t)mode == SECCOMP_MODE_STRICT)
    filter = &strict;
  else if ((uint32_t)mode
	   != (by_prctl ? SECCOMP_MODE_FILTER : SECCOMP_SET_MODE_FILTER))
    return;
  /* Such a call only asks what the kernel can do.  */
  if (!ccfi_checking_p () || ccfi_sentinel_p ((uintptr_t)filter))
    return;

  ccfi_hold_log ();
  /* Counting looks at modules that no check may ever need.  */
  if (ccfi_counting_p ())
    ccfi_module_generation ();
  ccfi_look_at_stderr ();
  if (ccfi_filter_kills_p (filter, SYS_rt_sigprocmask, SIG_SETMASK))
    ccfi_learn (ccfi_fact (CCFI_CLAIM_NO_SIGNAL_MASK, 0, 0));
  ccfi_learn (ccfi_fact (CCFI_CLAIM_SANDBOXED, 0, 0));
  ccfi_note_filter (filter);
}
