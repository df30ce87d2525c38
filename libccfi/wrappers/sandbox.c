/* Getting ready for a report before the program enters its own sandbox.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/filters.h"
#include "libccfi/support/log.h"
#include "libccfi/support/output.h"

#include <linux/seccomp.h>

void
__ccfi_before_filter (size_t call, size_t mode, void *filter)
{
  /* A null filter only asks what the kernel can do.  */
  size_t wanted
      = call == SYS_prctl ? SECCOMP_MODE_FILTER : SECCOMP_SET_MODE_FILTER;
  if (!ccfi_checking_p () || (uint32_t)mode != wanted || !filter)
    return;
  ccfi_hold_log ();
  ccfi_look_at_stderr ();
  ccfi_note_filter (filter);
}
