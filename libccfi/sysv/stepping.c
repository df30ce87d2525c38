/* Code that sets the trap flag gets a signal after each instruction, so a
   routine of the vault cannot start again each time.  The handler sees it set
   back all the same.  But its state waits in the frame, encrypted and tied to
   all the other registers, and is put back if those have not changed.  The
   next trap's frame then takes the place of this one.  Signals are blocked
   here. SPDX-License-Identifier: MIT  */

#include "libccfi/support/output.h"
#include "libccfi/sysv/vault.h"
#include "libccfi/tags/facts.h"
#include "libccfi/wrappers/signal-context.h"

enum
{
  /* r11, and the halves of xmm13 and xmm14.  */
  SECRET_WORDS = 5,
  FIRST_SECRET_VECTOR = 13
};

/* As in the SIV mode, the tag also picks the pads.  Its field is the offset of
   the next instruction.  */
struct suspension
{
  uint64_t hidden[SECRET_WORDS];
  uint64_t tag;
};

/* XSAVE leaves the 48 bytes after xmm15 alone, and so does the kernel.  */
static volatile struct suspension *
suspension_in (const ucontext_t *frame)
{
  return (void *)(frame->uc_mcontext.fpregs->_xmm + 16);
}

static volatile uint64_t *
secret_in (ucontext_t *frame, int index)
{
  void *vectors = &frame->uc_mcontext.fpregs->_xmm[FIRST_SECRET_VECTOR];
  return index ? (uint64_t *)vectors + index - 1
	       : (uint64_t *)&frame->uc_mcontext.gregs[REG_R11];
}

static size_t
offset_in_vault (const ucontext_t *frame)
{
  return frame->uc_mcontext.gregs[REG_RIP] - (uintptr_t)ccfi_vault;
}

static uint64_t
pad (uint64_t tag, int index)
{
  return ccfi_mac (ccfi_fact (CCFI_CLAIM_STEP_PAD, index, tag));
}

/* Return the block for the tag of FRAME, whose routine is set back, and of
   the secrets in WAITING.  They are under the pads of TAG, unless that is 0.
 */
static struct ccfi_block
state_of (const ucontext_t *frame, const volatile struct suspension *waiting,
	  uint64_t tag, size_t offset)
{
  struct ccfi_block link = ccfi_fact (CCFI_CLAIM_STEP_TAG, offset,
				      ccfi_digest_context (frame, 0));
  for (int i = 0; i < SECRET_WORDS; i++)
    link = ccfi_fact (CCFI_CLAIM_STEP_TAG, CCFI_PAGE_SIZE + i,
		      ccfi_mac (link) ^ (tag ? pad (tag, i) : 0)
			  ^ waiting->hidden[i]);
  return link;
}

__attribute__ ((noinline, zero_call_used_regs ("all"))) static void
suspend (ucontext_t *frame)
{
  volatile struct suspension *waiting = suspension_in (frame);
  size_t offset = offset_in_vault (frame);
  /* A second signal's trampoline may have been here already.  */
  bool begun = offset != ccfi_routine_start (offset);
  for (int i = 0; i < SECRET_WORDS; i++)
    {
      if (begun)
	waiting->hidden[i] = *secret_in (frame, i);
      *secret_in (frame, i) = 0;
    }
  if (!begun)
    return;
  frame->uc_mcontext.gregs[REG_RIP]
      = (greg_t)(ccfi_vault + ccfi_routine_start (offset));
  uint64_t tag = ccfi_sign (state_of (frame, waiting, 0, offset), offset);
  for (int i = 0; i < SECRET_WORDS; i++)
    waiting->hidden[i] ^= pad (tag, i);
  waiting->tag = tag;
}

__attribute__ ((noinline, zero_call_used_regs ("all"))) static void
resume (ucontext_t *frame)
{
  volatile struct suspension *waiting = suspension_in (frame);
  uint64_t tag = waiting->tag;
  /* A later frame in this place must not find it.  */
  waiting->tag = 0;
  size_t offset = tag % (1 << CCFI_TAG_FIELD_BITS);
  if (!tag || !ccfi_verify (state_of (frame, waiting, tag, offset), tag))
    return;
  for (int i = 0; i < SECRET_WORDS; i++)
    *secret_in (frame, i) = waiting->hidden[i] ^ pad (tag, i);
  frame->uc_mcontext.gregs[REG_RIP] = (greg_t)(ccfi_vault + offset);
  ccfi_leave_restartable_sequence ();
}

/* Wipe what those two may have spilled.  */
__attribute__ ((noinline)) static void
scrub_stack (void)
{
#ifdef __OPTIMIZE__
  volatile uint64_t below[24];
#else
  volatile uint64_t below[96];
#endif
  for (size_t i = 0; i < ARRAY_LENGTH (below); i++)
    below[i] = 0;
}

void
ccfi_suspend_routine (void *frame)
{
  suspend (frame);
  scrub_stack ();
}

void
ccfi_signal_return (ucontext_t *frame, bool edited)
{
  (void)edited;
  if (offset_in_vault (frame) >= CCFI_VAULT_SIZE
      || !(frame->uc_mcontext.gregs[REG_EFL] & CCFI_TRAP_FLAG))
    return;
  ccfi_block_signals ();
  resume (frame);
  scrub_stack ();
}
