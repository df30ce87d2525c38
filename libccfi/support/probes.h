/* Asking the kernel about memory that may be gone, or forged.  futex can tell
   with no fault, and is the call that sandboxes are likeliest to allow.  Where
   one refuses it, memory is taken to be what it seems.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PROBES_H
#define CCFI_PROBES_H

#include "libccfi/support/runtime.h"
#include "libccfi/support/system.h"

#include <errno.h>
#include <linux/futex.h>
#include <time.h>

/* Whether WORD is mapped and holds VALUE.  */
static inline bool
ccfi_word_holds_p (const uint32_t *word, uint32_t value)
{
  static const struct timespec long_ago;
  long result
      = ccfi_syscall6 (SYS_futex, (long)word, FUTEX_WAIT_BITSET_PRIVATE, value,
		       (long)&long_ago, 0, FUTEX_BITSET_MATCH_ANY);
  return result != -EAGAIN && result != -EFAULT;
}

/* Whether the page that holds ADDRESS can be read.  */
static inline bool
ccfi_page_readable_p (uintptr_t address)
{
  const int unlikely_word = 0x63636669;
  return ccfi_syscall6 (SYS_futex,
			(long)(address & -(uintptr_t)CCFI_PAGE_SIZE),
			FUTEX_WAIT_PRIVATE, unlikely_word,
			(long)&(struct timespec){ 0 }, 0, 0)
	 != -EFAULT;
}

/* Whether WORD can be written.  The kernel adds 0 to it.  */
static inline bool
ccfi_word_writable_p (const uint32_t *word)
{
  return ccfi_syscall6 (SYS_futex, (long)word, FUTEX_WAKE_OP_PRIVATE, 0, 0,
			(long)word,
			FUTEX_OP (FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0))
	 >= 0;
}

#endif
