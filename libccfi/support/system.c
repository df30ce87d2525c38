/* Keeping to the system calls that a sandbox allows.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/system.h"

#include <fcntl.h>

#ifndef SYS_mseal
#define SYS_mseal 462
#endif

/* Whether the kernel says that this thread has no seccomp filter.  prctl
   would be quicker, but the loader does not call it, so a filter may kill.  */
static bool
unfiltered_p (void)
{
  static const char wanted[] = "\nSeccomp:\t0";
  long fd
      = ccfi_syscall (SYS_openat, AT_FDCWD, (long)"/proc/thread-self/status",
		      O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;

  char text[2048] = "";
  size_t matched = 0;
  long length;
  while (wanted[matched]
	 && (length = ccfi_syscall (SYS_read, fd, (long)text, sizeof text))
		> 0)
    for (long i = 0; i < length && wanted[matched]; i++)
      matched = text[i] == wanted[matched] ? matched + 1 : text[i] == '\n';
  ccfi_syscall (SYS_close, fd, 0, 0);
  return !wanted[matched];
}

void
ccfi_system_start (void)
{
  ccfi_state.started_unfiltered = unfiltered_p ();
}

void
ccfi_lock_at_start (const void *start, size_t size)
{
  /* Valgrind warns about each call that it does not know.  */
  if (ccfi_state.started_unfiltered && !ccfi_state.under_valgrind)
    ccfi_syscall (SYS_mseal, (long)start, (long)size, 0);
}

void
ccfi_lock_mapping (const void *start, size_t size)
{
  if (ccfi_state.mode == CCFI_STARTING
      || (ccfi_state.started_unfiltered && unfiltered_p ()))
    ccfi_lock_at_start (start, size);
}
