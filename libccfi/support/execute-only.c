/* Pages of code whose immediates are a key.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/execute-only.h"

#include "libccfi/support/output.h"
#include "libccfi/support/system.h"

#include <errno.h>
#include <immintrin.h>
#include <sys/mman.h>
#include <unistd.h>

bool
ccfi_move_page (void *from, void *to)
{
  return ccfi_syscall6 (SYS_mremap, (long)from, CCFI_PAGE_SIZE, CCFI_PAGE_SIZE,
			MREMAP_MAYMOVE | MREMAP_FIXED, (long)to, 0)
	 >= 0;
}

/* Under PR_SET_MDWE no page may become executable, but one may be made so, and
   have a writable twin.  Swap PAGE for such a copy.  This needs no file, which
   the process's limits may forbid.  */
static bool
remap_with_twin (void *page, int rights)
{
  const long size = CCFI_PAGE_SIZE;
  long code = ccfi_syscall6 (SYS_mmap, 0, size, rights,
			     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (code < 0)
    return false;
  long twin = ccfi_syscall6 (SYS_mremap, code, 0, size, MREMAP_MAYMOVE, 0, 0);
  if (twin < 0
      || ccfi_syscall (SYS_mprotect, twin, size, PROT_READ | PROT_WRITE) < 0)
    return false;
  ccfi_copy_page ((void *)twin, page);
  return ccfi_syscall (SYS_munmap, twin, size, 0) == 0
	 && ccfi_move_page ((void *)code, page);
}

static void
give_rights (void *page, int rights)
{
  if (ccfi_syscall (SYS_mprotect, (long)page, CCFI_PAGE_SIZE, rights) < 0
      && !remap_with_twin (page, rights))
    ccfi_refuse_to_start ("neither mprotect nor mmap may make the key's page "
			  "executable");
}

void
ccfi_make_executable (void *page)
{
  give_rights (page, PROT_READ | PROT_EXEC);
}

void
ccfi_make_execute_only (void *page)
{
  /* Valgrind must read code to run it, and dies if it may not.  */
  give_rights (page,
	       ccfi_state.under_valgrind ? PROT_READ | PROT_EXEC : PROT_EXEC);
  ccfi_syscall (SYS_madvise, (long)page, CCFI_PAGE_SIZE, MADV_DONTDUMP);
}

/* The kernel reads a path with our own rights, and tells of a fault.  */
static bool
hidden_p (const void *page)
{
  return ccfi_syscall (SYS_access, (long)page, F_OK, 0) == -EFAULT;
}

__attribute__ ((target ("pku"))) bool
ccfi_hidden_under_p (const void *page, uint32_t pkru)
{
  /* Only denials are taken back, so our own memory stays in reach.  */
  uint32_t own = _rdpkru_u32 ();
  _wrpkru (own & pkru);
  bool hidden = hidden_p (page);
  _wrpkru (own);
  return hidden;
}

void
ccfi_lock_key_page (const void *page)
{
  ccfi_lock_mapping (page, CCFI_PAGE_SIZE);
  if (ccfi_state.require_xom && !hidden_p (page))
    ccfi_refuse_to_start ("require_xom=1 is set, but no protection key (PKU) "
			  "hides the MAC key from reads");
}
