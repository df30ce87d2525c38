/* What becomes of the vector registers in a signal frame while its handler
   runs.  Usually they are the key: then xmm4 is encrypted, xmm5 has its tag
   and the rest are zero.  Those of guarded assembly stay as they are.
   SPDX-License-Identifier: MIT  */

#include "libccfi/pinned/glibc.h"
#include "libccfi/pinned/guard.h"
#include "libccfi/pinned/signal-frames.h"
#include "libccfi/report/report.h"
#include "libccfi/support/execute-only.h"
#include "libccfi/tags/facts.h"

enum
{
  BLOCK_REGISTER = 4,
  VECTOR_REGISTERS = 16,
  /* Among mcontext_t's spare words.  */
  IN_GUARD_TAG = 1,
  INTERRUPTED_RIP = 2
};

_Static_assert (offsetof (ucontext_t, uc_mcontext.__reserved1)
		    == CCFI_CONTEXT_TAG,
		"the first spare word is taken");

#define THREAD_WORD(offset) (*(volatile __seg_fs uintptr_t *)(offset))

static struct _libc_xmmreg *
vectors_of (const ucontext_t *frame)
{
  return frame->uc_mcontext.fpregs->_xmm;
}

static bool
within_p (uintptr_t address, const char *start, const char *end)
{
  return address >= (uintptr_t)start && address < (uintptr_t)end;
}

static void
clear_vectors (struct _libc_xmmreg *vectors, int first, int end)
{
  for (volatile uint64_t *word = (uint64_t *)&vectors[first];
       word < (uint64_t *)&vectors[end]; word++)
    *word = 0;
}

/* FRAME has interrupted the end of an earlier signal.  Show it the program
   instead.  INNERMOST is the lowest frame in use.  */
static void
finish_resume_stub (ucontext_t *frame, const ucontext_t *innermost)
{
  frame->uc_mcontext.gregs[REG_RIP]
      = (greg_t)THREAD_WORD (CCFI_TCB_RESUME_RIP);
  frame->uc_mcontext.gregs[REG_RAX]
      = (greg_t)THREAD_WORD (CCFI_TCB_RESUME_RAX);

  /* On the same stack, the new frames have taken the old one's place.  */
  struct _libc_xmmreg *stale = (void *)THREAD_WORD (CCFI_TCB_STALE_KEY);
  const int reach_of_our_calls = 1024;
  if (stale
      && !within_p ((uintptr_t)stale,
		    (const char *)innermost - reach_of_our_calls,
		    (const char *)frame->uc_mcontext.fpregs
			+ ccfi_software_header (frame)->extended_size))
    clear_vectors (stale, BLOCK_REGISTER, BLOCK_REGISTER + 1);
}

/* If FRAME has only a part of the key, because the guard was clearing or
   fetching it, take that out and return true.  The fetching then starts
   again.  */
static bool
take_out_partial_key (ucontext_t *frame)
{
  greg_t *registers = frame->uc_mcontext.gregs;
  if (within_p (registers[REG_RIP], ccfi_guard_page,
		ccfi_guard_page + CCFI_PAGE_SIZE)
      && ccfi_guard_ready_p ())
    {
      registers[REG_RIP] = (greg_t)ccfi_guard_page;
      registers[REG_R11] = 0;
    }
  else if (!within_p (registers[REG_RIP], ccfi_guard_clearing,
		      ccfi_guard_clearing_end))
    return false;
  clear_vectors (vectors_of (frame), BLOCK_REGISTER, VECTOR_REGISTERS);
  return true;
}

static struct ccfi_block
in_guard (const ucontext_t *frame, uintptr_t rip)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_IN_GUARD, (uintptr_t)frame, rip);
}

/* A frame that is not the OUTERMOST has interrupted a trampoline.  */
static void
conceal (ucontext_t *frame, bool outermost)
{
  bool guarded = outermost
		 && (take_out_partial_key (frame)
		     || !ccfi_holds_key_p (vectors_of (frame)));
  uintptr_t rip = frame->uc_mcontext.gregs[REG_RIP];
  unsigned long long *spare = frame->uc_mcontext.__reserved1;
  spare[INTERRUPTED_RIP] = rip;
  spare[IN_GUARD_TAG] = guarded ? ccfi_mac (in_guard (frame, rip)) : 0;
  if (guarded)
    return;
  ccfi_hide_block (vectors_of (frame), rip);
  clear_vectors (vectors_of (frame), BLOCK_REGISTER + 2, VECTOR_REGISTERS);
}

void
ccfi_conceal_frames (ucontext_t *frame, const ucontext_t *outermost,
		     bool had_key)
{
  /* An emulator may start a handler with the registers intact.  */
  if (had_key && !ccfi_holds_key_p (vectors_of (frame)))
    return;

  const ucontext_t *innermost = frame;
  for (; frame != outermost;
       frame = (ucontext_t *)(frame->uc_mcontext.gregs[REG_RSP] + 8))
    conceal (frame, false);
  if (within_p (frame->uc_mcontext.gregs[REG_RIP], ccfi_resume_stub,
		ccfi_resume_stub_end))
    finish_resume_stub (frame, innermost);
  conceal (frame, true);

  if (THREAD_WORD (CCFI_TCB_STALE_KEY))
    ccfi_scrub_key ((void *)THREAD_WORD (CCFI_TCB_STALE_KEY));
  THREAD_WORD (CCFI_TCB_STALE_KEY) = 0;
}

bool
ccfi_key_hidden_under_p (uint32_t pkru)
{
  return !ccfi_guard_ready_p () || ccfi_hidden_under_p (ccfi_guard_page, pkru);
}

void
ccfi_signal_return (ucontext_t *frame, bool edited)
{
  /* Tied to the signed rip, a hidden xmm4 cannot be moved to code that would
     store it.  */
  const unsigned long long *spare = frame->uc_mcontext.__reserved1;
  uintptr_t rip = edited ? spare[INTERRUPTED_RIP]
			 : (uintptr_t)frame->uc_mcontext.gregs[REG_RIP];
  if (ccfi_verify (in_guard (frame, rip), spare[IN_GUARD_TAG]))
    return;

  ccfi_resume (frame, rip, false);
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_RUNTIME,
					 .value = rip,
					 .slot = (uintptr_t)frame,
					 .name = "the saved xmm4 or xmm5" });
  ccfi_resume (frame, rip, true);
}
