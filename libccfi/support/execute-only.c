/* Pages of code whose immediates are a key.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/execute-only.h"

#include "libccfi/support/output.h"
#include "libccfi/support/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Valgrind must read code to run it, and dies if a protection key forbids
   that. This is its client request RUNNING_ON_VALGRIND; a processor does
   nothing.  */
static bool
under_valgrind_p (void)
{
  static const uint64_t request[6] = { 0x1001 };
  uint64_t answer = 0;
  __asm__ volatile ("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; "
		    "rol $51, %%rdi; xchg %%rbx, %%rbx"
		    : "+d"(answer)
		    : "a"(request), "m"(request));
  return answer;
}

/* Under PR_SET_MDWE no page may become executable, but a file may be mapped
   so.  Swap PAGE for a sealed copy.  */
static bool
remap_from_memfd (void *page)
{
  long fd = ccfi_syscall (SYS_memfd_create, (long)"ccfi-vault",
			  MFD_CLOEXEC | MFD_ALLOW_SEALING, 0);
  if (fd < 0)
    return false;
  bool done = ccfi_syscall (SYS_write, fd, (long)page, CCFI_PAGE_SIZE)
		  == CCFI_PAGE_SIZE
	      && ccfi_syscall (SYS_fcntl, fd, F_ADD_SEALS,
			       F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK
				   | F_SEAL_SEAL)
		     == 0
	      && ccfi_syscall6 (SYS_mmap, (long)page, CCFI_PAGE_SIZE,
				PROT_EXEC, MAP_PRIVATE | MAP_FIXED, fd, 0)
		     >= 0;
  ccfi_syscall (SYS_close, fd, 0, 0);
  return done;
}

void
ccfi_make_execute_only (void *page)
{
  int rights = under_valgrind_p () ? PROT_READ | PROT_EXEC : PROT_EXEC;
  if (ccfi_syscall (SYS_mprotect, (long)page, CCFI_PAGE_SIZE, rights) < 0
      && !remap_from_memfd (page))
    ccfi_refuse_to_start ("neither mprotect nor memfd_create may make the "
			  "key's page executable");
  ccfi_syscall (SYS_madvise, (long)page, CCFI_PAGE_SIZE, MADV_DONTDUMP);
}

void
ccfi_lock_key_page (const void *page)
{
  ccfi_lock_mapping (page, CCFI_PAGE_SIZE);

  /* The kernel reads a path with our own rights, and tells of a fault.  */
  if (ccfi_state.require_xom
      && ccfi_syscall (SYS_access, (long)page, F_OK, 0) != -EFAULT)
    ccfi_refuse_to_start ("require_xom=1 is set, but no protection key (PKU) "
			  "hides the MAC key from reads");
}
