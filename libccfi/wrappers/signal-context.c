/* Guarding what sigreturn will restore.  All this runs on the handler's stack,
   which may have only a few hundred bytes to spare.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signal-context.h"

#include "libccfi/report/report.h"
#include "libccfi/support/output.h"
#include "libccfi/support/secrets.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/tags/facts.h"

#include <cpuid.h>

#define REGISTER_OFFSET(name) offsetof (ucontext_t, uc_mcontext.gregs[name])
_Static_assert (REGISTER_OFFSET (REG_R8) == CCFI_CONTEXT_R8
		    && REGISTER_OFFSET (REG_R11) == CCFI_CONTEXT_R11
		    && REGISTER_OFFSET (REG_RSI) == CCFI_CONTEXT_RSI
		    && REGISTER_OFFSET (REG_RBP) == CCFI_CONTEXT_RBP
		    && REGISTER_OFFSET (REG_RAX) == CCFI_CONTEXT_RAX
		    && REGISTER_OFFSET (REG_EFL) == CCFI_CONTEXT_FLAGS
		    && REGISTER_OFFSET (REG_RDX) == CCFI_CONTEXT_RDX
		    && REGISTER_OFFSET (REG_RSP) == CCFI_CONTEXT_RSP
		    && REGISTER_OFFSET (REG_RIP) == CCFI_CONTEXT_RIP
		    && offsetof (ucontext_t, uc_mcontext.fpregs)
			   == CCFI_CONTEXT_FPREGS
		    && offsetof (ucontext_t, uc_sigmask) + sizeof (uint64_t)
			   == CCFI_CONTEXT_SIZE
		    && offsetof (struct _libc_fpstate, _xmm)
			   == CCFI_FPREGS_XMM0,
		"the trampoline knows the layout of a signal frame");

enum
{
  XSAVE_LEAF = 0xd,
  SSE_COMPONENT = 1,
  PKRU_COMPONENT = 9,
  /* Offsets in an XSAVE area.  */
  END_OF_VECTORS = CCFI_FPREGS_XMM0 + 16 * CCFI_FREE_VECTORS,
  XSAVE_HEADER = 512,
  XSAVE_COMPONENTS = 576,
  /* Only AMX's tiles lie beyond, and they hold no pointers.  */
  END_OF_COMPONENTS = 2696,
  XSAVE_ALIGNMENT = 64,
  MXCSR_BITS = 16
};

void
ccfi_signal_context_start (void)
{
  unsigned eax, ebx, ecx, edx;
  if (__get_cpuid_count (7, 0, &eax, &ebx, &ecx, &edx) && (ecx & bit_OSPKE))
    {
      __cpuid_count (XSAVE_LEAF, PKRU_COMPONENT, eax, ebx, ecx, edx);
      ccfi_state.pkru_offset = ebx;
    }
}

static uintptr_t
area_of (const ucontext_t *frame)
{
  return (uintptr_t)frame->uc_mcontext.fpregs;
}

static bool
extended_p (const ucontext_t *frame)
{
  return area_of (frame)
	 && ccfi_software_header (frame)->magic1 == FP_XSTATE_MAGIC1;
}

/* Return the sum of a MAC for each word from BASE + START to BASE + END.  They
   overlap in the processor, as the links of a chain would not, and most words
   are zero.  PLACE numbers the word at BASE.  */
static uint64_t
digest (uintptr_t base, size_t start, size_t end, uint64_t place)
{
  uint64_t sum = 0;
  for (size_t at = start; at + sizeof sum <= end; at += sizeof sum)
    {
      uint64_t word = ccfi_read_word (base + at);
      if (word)
	sum += ccfi_mac (ccfi_fact (CCFI_CLAIM_SIGNAL_REGISTER,
				    place + at / sizeof sum, word));
    }
  return sum;
}

/* A checked pointer, or a copy of a return address, may be in any register,
   of any width.  */
uint64_t
ccfi_digest_context (const ucontext_t *frame, uint64_t salt)
{
  const int place_bits = 10;
  const uint64_t place = salt << place_bits;
  const uint64_t area_place = place + CCFI_CONTEXT_SIZE / sizeof salt;
  uint64_t sum = digest ((uintptr_t)frame, 0,
			 offsetof (ucontext_t, uc_mcontext.__reserved1), place)
		 + digest ((uintptr_t)frame, offsetof (ucontext_t, uc_sigmask),
			   CCFI_CONTEXT_SIZE, place);
  if (area_of (frame))
    sum += digest (area_of (frame), 0, END_OF_VECTORS, area_place);
  if (!extended_p (frame))
    return sum;
  size_t size = ccfi_software_header (frame)->xstate_size;
  return sum
	 + digest (area_of (frame), XSAVE_HEADER,
		   size < END_OF_COMPONENTS ? size : END_OF_COMPONENTS,
		   area_place);
}

/* Whether the kernel hands FRAME's area to XRSTOR, and that reads it in the
   standard format.  Otherwise PKRU comes from elsewhere, or is reset, which
   opens every key; and the pinned key is lost.  */
static bool
standard_p (const ucontext_t *frame)
{
  const struct _fpx_sw_bytes *software = ccfi_software_header (frame);
  const uintptr_t area = area_of (frame);
  uint64_t stray_bits
      = ccfi_read_word (area + XSAVE_HEADER) & ~software->xstate_bv;
  for (size_t at = XSAVE_HEADER + 8; at < XSAVE_COMPONENTS; at += 8)
    stray_bits |= ccfi_read_word (area + at);
  return !stray_bits && area % XSAVE_ALIGNMENT == 0
	 && software->xstate_bv <= UINT32_MAX
	 && software->xstate_size <= UINT16_MAX
	 && software->xstate_size + FP_XSTATE_MAGIC2_SIZE
		<= software->extended_size
	 && *(const uint32_t *)(area + software->xstate_size)
		== FP_XSTATE_MAGIC2;
}

/* What no handler may change.  The pinned key goes back into the area, which
   therefore must not move either.  */
static struct ccfi_block
layout (const ucontext_t *frame)
{
  const uintptr_t area = area_of (frame);
  uint64_t word = area && frame->uc_mcontext.fpregs->mxcsr >> MXCSR_BITS;
  if (extended_p (frame))
    {
      const struct _fpx_sw_bytes *software = ccfi_software_header (frame);
      const uint64_t needed = 1 << PKRU_COMPONENT | 1 << SSE_COMPONENT;
      word |= software->xstate_bv << 32
	      | (uint64_t)(uint16_t)software->xstate_size << 16
	      | (ccfi_read_word (area + XSAVE_HEADER) & needed) << 2
	      | (uint64_t)standard_p (frame) << 1;
    }
  return ccfi_fact (CCFI_CLAIM_SIGNAL_LAYOUT,
		    CCFI_KEY_IN_REGISTERS ? area : (uintptr_t)frame, word);
}

uint32_t *
ccfi_saved_pkru (const ucontext_t *frame)
{
  return ccfi_state.pkru_offset && extended_p (frame)
	     ? (uint32_t *)(area_of (frame) + ccfi_state.pkru_offset)
	     : NULL;
}

static struct ccfi_block
saved_pkru (const ucontext_t *frame)
{
  const uint32_t *pkru = ccfi_saved_pkru (frame);
  return ccfi_fact (CCFI_CLAIM_SIGNAL_RIGHTS, (uintptr_t)frame,
		    pkru ? *pkru : 0);
}

/* Where the interrupted code goes on.  */
static struct ccfi_block
resume_point (const ucontext_t *frame)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT,
		    frame->uc_mcontext.gregs[REG_RIP],
		    frame->uc_mcontext.gregs[REG_RSP]);
}

/* A handler that asked for its context may edit it.  A tag vouches for that
   permission, since a flag could be flipped.  */
static struct ccfi_block
may_edit (const ucontext_t *frame)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT, 0, (uintptr_t)frame);
}

static struct ccfi_block
way_back (const ucontext_t *frame, uintptr_t restorer)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_RESTORER, (uintptr_t)frame, restorer);
}

static uintptr_t
restorer_of (const ucontext_t *frame)
{
  return ccfi_read_word ((uintptr_t)frame - sizeof (uintptr_t));
}

/* When signals arrive together, the kernel stacks their frames before any
   handler runs.  Return the one that FRAME is stacked on, or null.  */
static const ucontext_t *
waiting_below (const ucontext_t *frame)
{
  const greg_t *saved = frame->uc_mcontext.gregs;
  return ccfi_among_stubs_p (saved[REG_RIP])
		 && saved[REG_RDX]
			== saved[REG_RSP] + (greg_t)sizeof (uintptr_t)
		 && saved[REG_RSI] == saved[REG_RDX] + CCFI_CONTEXT_SIZE
	     ? (const ucontext_t *)saved[REG_RDX]
	     : NULL;
}

/* This covers such frames too, which have no seal yet.  With the tag of the
   place as salt, a term is of no use at any other.  */
static struct ccfi_block
saved_registers (const ucontext_t *frame, const struct ccfi_seal *seal)
{
  uint64_t salt = seal->place >> CCFI_TAG_FIELD_BITS;
  uint64_t sum = ccfi_digest_context (frame, salt);
  const ucontext_t *outer = waiting_below (frame);
  for (int i = 1; outer && i < NSIG; outer = waiting_below (outer), i++)
    sum += ccfi_digest_context (outer, salt + i) + ccfi_mac (layout (outer))
	   + ccfi_mac (way_back (outer, restorer_of (outer)));
  return ccfi_fact (CCFI_CLAIM_SIGNAL_DIGEST, (uintptr_t)frame, sum);
}

/* Whether ADDRESS is on FRAME's alternate stack, and a handler there may soon
   reach its end.  */
static bool
near_floor_p (const ucontext_t *frame, uintptr_t address)
{
  uintptr_t room = address - (uintptr_t)frame->uc_stack.ss_sp;
  return room < frame->uc_stack.ss_size && room / CCFI_STACK_ROOM < 8;
}

struct ccfi_handler_call
ccfi_seal_context (struct ccfi_seal *seal, ucontext_t *frame, unsigned index,
		   int number)
{
  if (near_floor_p (frame, (uintptr_t)frame))
    ccfi_note_stack_floor ((uintptr_t)frame->uc_stack.ss_sp);

  struct ccfi_disposition disposition = ccfi_handler_of (index);
  uintptr_t fourth_argument
      = CCFI_GATES_P () ? ccfi_guard_signal (&disposition, number, frame) : 0;
  bool edits = disposition.wants_context;
  seal->restorer = ccfi_mac (way_back (frame, restorer_of (frame)));
  seal->layout = ccfi_mac (layout (frame));
  seal->place = ccfi_mac (edits ? may_edit (frame) : resume_point (frame));
  seal->contents
      = ccfi_mac (edits ? saved_pkru (frame) : saved_registers (frame, seal));

  /* Such a handler may also leave by setcontext.  */
  if (edits)
    ccfi_allow_setcontext (frame);
  return (struct ccfi_handler_call){ disposition.handler, fourth_argument };
}

__attribute__ ((noinline)) static void
report (uintptr_t value, const void *slot, const char *name)
{
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_RUNTIME,
					 .value = value,
					 .slot = (uintptr_t)slot,
					 .name = name });
}

void
ccfi_check_context (const struct ccfi_seal *seal, ucontext_t *frame,
		    uintptr_t restorer)
{
  /* No other handler may run while the key is back in the frame.  */
  if (CCFI_KEY_IN_REGISTERS)
    ccfi_block_signals ();

  const greg_t *rip = &frame->uc_mcontext.gregs[REG_RIP];
  bool edited = !ccfi_verify (resume_point (frame), seal->place);
  if (!ccfi_verify (way_back (frame, restorer), seal->restorer))
    report (restorer, frame, "the way back from a handler");
  else if (!ccfi_verify (layout (frame), seal->layout))
    report (layout (frame).high, frame, "the saved vector state");
  else if (ccfi_verify (may_edit (frame), seal->place))
    {
      /* A program may have protection keys of its own.  */
      if (!ccfi_verify (saved_pkru (frame), seal->contents)
	  && !(ccfi_state.pkru_offset
	       && ccfi_key_hidden_under_p (saved_pkru (frame).high)))
	report (saved_pkru (frame).high, frame, "the saved PKRU");
      else if (CCFI_GATES_P () && ccfi_opens_secrets_p (frame))
	report (*rip, frame, "a frame that would open the secrets");
    }
  else if (edited)
    report (*rip, rip, "the interrupted rip or rsp");
  else if (!ccfi_verify (saved_registers (frame, seal), seal->contents))
    report (*rip, frame, "the interrupted registers");

  if (near_floor_p (frame, (uintptr_t)frame)
      && !near_floor_p (frame, frame->uc_mcontext.gregs[REG_RSP]))
    ccfi_note_stack_floor (0);
  ccfi_signal_return (frame, edited);
}
