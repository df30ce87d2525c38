/* The seccomp filters that the program is known to have set.  A report makes
   calls that the stock program never would, and must not be killed for them.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FILTERS_H
#define CCFI_FILTERS_H

#include "libccfi/support/system.h"

#include <linux/filter.h>

void ccfi_note_filter (const struct sock_fprog *filter);

/* Whether FILTER would kill or trap the call NUMBER with that FIRST argument.
 */
bool ccfi_filter_kills_p (const struct sock_fprog *filter, long number,
			  long first);

/* As ccfi_syscall6, but fail with EPERM where such a filter would kill or
   trap.  The copies are writable, so protection must not depend on the call.
 */
long ccfi_try_syscall6 (long number, long a, long b, long c, long d, long e,
			long f);

static inline long
ccfi_try_syscall (long number, long a, long b, long c)
{
  return ccfi_try_syscall6 (number, a, b, c, 0, 0, 0);
}

#endif
