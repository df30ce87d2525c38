/* Whether the process may have entered a sandbox unseen.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SANDBOXES_H
#define CCFI_SANDBOXES_H

#include "libccfi/support/runtime.h"

/* Whether there may be a seccomp filter that ccfi_try_syscall6 does not know.
   This makes no system call.  No protection may depend on the answer.  */
bool ccfi_unseen_filter_possible_p (void);

#endif
