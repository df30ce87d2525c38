/* Making the home of secrets, and closing those of each module.  A program
   that has none never gets here.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/landmarks.h"
#include "libccfi/modules/modules.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/output.h"
#include "libccfi/support/system.h"
#include "libccfi/support/valgrind.h"
#include "libccfi/sysv/secrets/faults.h"
#include "libccfi/sysv/secrets/gates.h"
#include "libccfi/sysv/secrets/heap.h"
#include "libccfi/sysv/secrets/records.h"
#include "libccfi/sysv/secrets/signals.h"

#include <cpuid.h>
#include <sys/mman.h>

#define CHECK_SECRETS(name, field) \
  CCFI_CHECK_OFFSET (CCFI_SECRETS_##name, struct ccfi_secrets, field)
CHECK_SECRETS (STACKS, stacks);
CHECK_SECRETS (STACKS_SIZE, stacks_size);
CHECK_SECRETS (STACK_SIZE, stack_size);
CHECK_SECRETS (CONTROL, control);
CHECK_SECRETS (KEY_BITS, key_bits);
CHECK_SECRETS (VECTORS, vectors);

#define CHECK_FRAME(name, field) \
  CCFI_CHECK_OFFSET (CCFI_FRAME_##name, struct ccfi_gate_frame, field)
CHECK_FRAME (RBP, rbp);
CHECK_FRAME (RETURN, return_address);
CHECK_FRAME (OUTER_RSP, outer_rsp);
CHECK_FRAME (TAG, tag);
CHECK_FRAME (SHAPE, shape);
CHECK_FRAME (KEPT, kept);
CHECK_FRAME (CAUTIONS, cautions);
CHECK_FRAME (MASK, signal_mask);
CHECK_FRAME (ALTERNATE_STACK, alternate_stack);
CHECK_FRAME (WAITING_RSP, waiting_rsp);
CHECK_FRAME (EXCURSION, excursion);
_Static_assert (sizeof (struct ccfi_gate_frame) == CCFI_FRAME_SIZE, "size");
CCFI_CHECK_OFFSET (CCFI_CONTROL_READY, struct ccfi_gate_control, ready_stacks);
CCFI_CHECK_OFFSET (CCFI_CONTROL_CAUTIONS, struct ccfi_gate_control, cautions);
CCFI_CHECK_OFFSET (CCFI_CONTEXT_MASK, ucontext_t, uc_sigmask);

/* The second is for a process whose address space is limited.  */
static const struct plan
{
  size_t stack_size, stack_count, class_span;
} plans[] = { { 8 << 20, 4096, 1 << 30 }, { 1 << 20, 64, 4 << 20 } };

static uint32_t
widest_vectors (void)
{
  const uint32_t avx_state = 0x6, avx512_state = 0xe6;
  unsigned eax, ebx, ecx, edx;
  __cpuid (1, eax, ebx, ecx, edx);
  if (!(ecx & bit_OSXSAVE))
    return CCFI_SSE_VECTORS;
  uint32_t enabled;
  __asm__ ("xgetbv" : "=a"(enabled), "=d"(edx) : "c"(0));
  if ((enabled & avx_state) != avx_state)
    return CCFI_SSE_VECTORS;
  __cpuid_count (7, 0, eax, ebx, ecx, edx);
  return (enabled & avx512_state) == avx512_state && ebx & bit_AVX512VL
	     ? CCFI_AVX512_VECTORS
	     : CCFI_AVX_VECTORS;
}

/* A later mprotect leaves the pages their key.  */
static void
hide (uintptr_t start, size_t size, int rights)
{
  ccfi_syscall (SYS_madvise, (long)start, (long)size, MADV_DONTDUMP);
  if (ccfi_syscall6 (ccfi_secrets.key ? SYS_pkey_mprotect : SYS_mprotect,
		     (long)start, (long)size, rights, ccfi_secrets.key, 0, 0))
    ccfi_fatal ("the kernel will not protect the pages of secrets");
}

/* Return whether there was room.  */
static bool
follow (const struct plan *plan)
{
  size_t stacks_size = plan->stack_size * plan->stack_count;
  size_t classes = __builtin_ctzl (plan->class_span / CCFI_SMALLEST_BLOCK);
  size_t heap_size = classes * plan->class_span;
  /* Room to align the stacks, for the page of control, and for a guard.  */
  size_t size = stacks_size + heap_size + 3 * plan->stack_size;
  uintptr_t start = ccfi_reserve_for_secrets (size);
  if (!start)
    return false;
  hide (start, size, PROT_NONE);
  uintptr_t stacks = (start + plan->stack_size - 1) & -plan->stack_size;
  uintptr_t control = stacks + stacks_size + plan->stack_size / 2;
  hide (control, CCFI_PAGE_SIZE, PROT_READ | PROT_WRITE);

  ccfi_secrets.stacks = stacks;
  ccfi_secrets.stack_size = plan->stack_size;
  ccfi_secrets.control = (struct ccfi_gate_control *)control;
  ccfi_secrets.heap = stacks + stacks_size + plan->stack_size;
  ccfi_secrets.class_span = plan->class_span;
  if (ccfi_checking_p ())
    __atomic_store_n (&ccfi_secrets.stacks_size, stacks_size,
		      __ATOMIC_RELEASE);
  __atomic_store_n (&ccfi_secrets.heap_size, heap_size, __ATOMIC_RELEASE);
  return true;
}

static void
start (void)
{
  if (ccfi_syscall (SYS_mprotect, (long)&ccfi_secrets, sizeof ccfi_secrets,
		    PROT_READ | PROT_WRITE))
    ccfi_refuse_to_start ("mprotect will not let secrets be set up");
  long key = ccfi_state.pkru_offset
		 ? ccfi_syscall (SYS_pkey_alloc, 0, PKEY_DISABLE_ACCESS, 0)
		 : 0;
  if (key > 0)
    {
      ccfi_secrets.key = (int)key;
      ccfi_secrets.key_bits = 3U << 2 * key;
    }
  ccfi_secrets.vectors = widest_vectors ();
  if ((ccfi_state.under_valgrind || !follow (&plans[0]))
      && !follow (&plans[1]))
    ccfi_refuse_to_start ("there is no address space for secrets; raise the "
			  "process's limit");
  __asm__ (CCFI_LANDMARK ("secrets", "ccfi_secrets"));
  ccfi_seal (&ccfi_secrets, sizeof ccfi_secrets);
  if (!CCFI_GATES_P ())
    return;
  ccfi_ask_valgrind (CCFI_TRACE_STACKS, (void *)ccfi_secrets.stacks,
		     ccfi_secrets.stacks_size);
  ccfi_choose_cautions ();
  ccfi_watch_faults ();
}

void
ccfi_secrets_start (void)
{
  static bool begun;
  while (!__atomic_load_n (&ccfi_secrets.heap_size, __ATOMIC_ACQUIRE))
    if (!__atomic_test_and_set (&begun, __ATOMIC_ACQUIRE))
      start ();
}

static bool
close_pages (const struct ccfi_code_record *record, void *data)
{
  (void)data;
  const size_t guard = CCFI_PAGE_SIZE;
  uintptr_t start = ccfi_record_target (&record->head);
  hide (start, record->size, PROT_NONE);
  hide (start + guard, record->size - 2 * guard, PROT_READ | PROT_WRITE);
  return false;
}

/* The linker gives a program its own copy of a library's variable, unless the
   code that uses it goes through the GOT.  */
static bool
admit_variable (const struct ccfi_code_record *variable, void *data)
{
  (void)data;
  uintptr_t address = ccfi_record_target (&variable->head);
  ccfi_ask_valgrind (CCFI_TRACE_VARIABLE, (void *)address, variable->size);
  if (ccfi_secret_record_at (CCFI_SECRETS_PAGES, address))
    return false;
  struct ccfi_line line;
  ccfi_begin (&line, "the secret ");
  ccfi_add (&line, ccfi_secret_name (variable));
  ccfi_add (&line, " has an ordinary copy in another module; compile the "
		   "files that use it with -fPIC");
  ccfi_block_signals ();
  ccfi_announce (&line);
  ccfi_abort ();
}

void
ccfi_close_secrets (const struct ccfi_module *module)
{
  ccfi_secrets_start ();
  ccfi_secret_record_any (module, CCFI_SECRETS_PAGES, close_pages, NULL);
  ccfi_secret_record_any (module, CCFI_SECRETS_VARIABLE, admit_variable, NULL);
}

void
__ccfi_make_mapping_secret (void *start, size_t size, int rights)
{
  if (start == MAP_FAILED || !CCFI_GATES_P ())
    return;
  hide ((uintptr_t)start, size, rights);
  ccfi_expect_secret_mappings ();
  ccfi_ask_valgrind (CCFI_TRACE_BLOCK, start, size);
}
