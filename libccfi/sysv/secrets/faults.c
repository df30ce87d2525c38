/* Uses of a secret outside every gate.  Audit mode lets the instruction run
   with the key open, and has it trap so as to close that again.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/secrets/faults.h"

#include "libccfi/modules/functions.h"
#include "libccfi/modules/modules.h"
#include "libccfi/report/report.h"
#include "libccfi/support/probes.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/sysv/secrets/gates.h"
#include "libccfi/sysv/secrets/heap.h"
#include "libccfi/sysv/secrets/records.h"
#include "libccfi/wrappers/signal-context.h"

enum
{
  PAGE_FAULT = 14,
  /* In its error code, which names a key only if the page is present.  */
  BY_WRITE = 1 << 1
};

static CCFI_THREAD_LOCAL bool stepping;
static bool has_secret_mappings;

bool
ccfi_watched_signal_p (int number)
{
  return ccfi_secrets.key
	 && (number == SIGSEGV
	     || (number == SIGTRAP && ccfi_state.mode == CCFI_AUDIT));
}

/* The signal is blocked until the interrupted code is back.  */
void
ccfi_default_action (int number)
{
  ccfi_kernel_sigaction (number, &(struct ccfi_kernel_action){ 0 }, NULL);
  ccfi_syscall (SYS_tgkill, ccfi_syscall (SYS_getpid, 0, 0, 0),
		ccfi_syscall (SYS_gettid, 0, 0, 0), number);
}

void
ccfi_watch_faults (void)
{
  struct sigaction action;
  for (int number = SIGTRAP; number <= SIGSEGV; number++)
    if (ccfi_watched_signal_p (number)
	&& ccfi_sigaction (number, NULL, &action) == 0)
      ccfi_sigaction (number, &action, NULL);
}

void
ccfi_expect_secret_mappings (void)
{
  has_secret_mappings = true;
}

CCFI_RUNTIME_GATE (bool, ccfi_readable_p, (uintptr_t address));

bool
ccfi_readable_p_inside (uintptr_t address)
{
  return ccfi_page_readable_p (address);
}

/* Return what to call the secret at ADDRESS, or null if there is none.  */
static const char *
name_at (uintptr_t address)
{
  if (ccfi_on_gate_stack_p (address))
    return "a gate's local";
  if (ccfi_in_secret_heap_p (address))
    return "a block";
  const struct ccfi_code_record *variable
      = ccfi_secret_record_at (CCFI_SECRETS_VARIABLE, address);
  if (variable)
    return ccfi_secret_name (variable);
  if (ccfi_secret_record_at (CCFI_SECRETS_PAGES, address))
    return "the room beside a variable";
  return has_secret_mappings && !ccfi_readable_p_inside (address)
		 && ccfi_readable_p (address)
	     ? "a mapping"
	     : NULL;
}

static bool
hardened_code_p (uintptr_t address)
{
  struct ccfi_module module;
  return ccfi_module_find (address, &module)
	 && ccfi_function_name (&module, address);
}

/* Return the code to blame, as if it had made a call.  libc's string routines
   have no frame, and their caller is the one to make a gate.  */
static uintptr_t
culprit (const greg_t *registers)
{
  uintptr_t rip = registers[REG_RIP], rsp = registers[REG_RSP];
  if (hardened_code_p (rip) || ccfi_on_gate_stack_p (rsp))
    return rip + 1;
  uintptr_t caller = ccfi_read_word (rsp);
  return hardened_code_p (caller) ? caller : rip + 1;
}

static bool
report_trespass (uintptr_t frame)
{
  const greg_t *registers = ((const ucontext_t *)frame)->uc_mcontext.gregs;
  uintptr_t address = registers[REG_CR2];
  const char *name = name_at (address);
  if (name)
    ccfi_report (&(struct ccfi_violation){
	.trespass = registers[REG_ERR] & BY_WRITE ? CCFI_SECRET_WRITTEN
						  : CCFI_SECRET_READ,
	.name = name,
	.slot = address,
	.value
	= ccfi_in_secret_heap_p (address) ? ccfi_allocator_of (address) : 0,
	.caller = culprit (registers) });
  return name;
}

bool
ccfi_settle_trespass (int number, ucontext_t *frame)
{
  greg_t *registers = frame->uc_mcontext.gregs;
  uint32_t *pkru = ccfi_saved_pkru (frame);
  if (number == SIGTRAP && stepping)
    {
      /* A signal makes a routine of the vault start again.  */
      if (ccfi_in_vault_p (registers[REG_RIP]))
	return true;
      stepping = false;
      registers[REG_EFL] &= ~CCFI_TRAP_FLAG;
      *pkru |= ccfi_secrets.key_bits;
      return true;
    }
  if (number != SIGSEGV || registers[REG_TRAPNO] != PAGE_FAULT
      || !(*pkru & ccfi_closing_bit ())
      || !ccfi_test_with_room (report_trespass, (uintptr_t)frame))
    return false;
  stepping = true;
  registers[REG_EFL] |= CCFI_TRAP_FLAG;
  *pkru &= ~ccfi_secrets.key_bits;
  return true;
}
