/* Making the page that keeps the key while guarded assembly runs.
   SPDX-License-Identifier: MIT  */

#include "libccfi/pinned/guard.h"

#include "libccfi/support/execute-only.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/output.h"
#include "libccfi/support/system.h"

#include <sys/mman.h>

CCFI_EXPORT void CCFI_GUARD_START (void);

/* The loader runs one constructor at a time.  */
void
CCFI_GUARD_START (void)
{
  if (ccfi_guard_ready_p ())
    return;

  /* Another thread's signal may be running the placeholder, so the page is
     made elsewhere and then takes its place in one step.  */
  void *page = ccfi_map (CCFI_PAGE_SIZE);
  ccfi_write_guard_page (page);
  ccfi_make_execute_only (page);
  if (ccfi_syscall6 (SYS_mremap, (long)page, CCFI_PAGE_SIZE, CCFI_PAGE_SIZE,
		     MREMAP_MAYMOVE | MREMAP_FIXED, (long)ccfi_guard_page, 0)
      < 0)
    ccfi_refuse_to_start ("mremap cannot place the key's page");
  ccfi_lock_key_page (ccfi_guard_page);
}
