/* Calling the program's handler, and guarding what sigreturn will restore.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signals.h"

#include "libccfi/pinned/glibc.h"
#include "libccfi/report/report.h"
#include "libccfi/support/output.h"
#include "libccfi/tags/facts.h"

#include <cpuid.h>
#include <ucontext.h>

#define REGISTER_OFFSET(name) offsetof (ucontext_t, uc_mcontext.gregs[name])
_Static_assert (REGISTER_OFFSET (REG_R11) == CCFI_CONTEXT_R11
		    && REGISTER_OFFSET (REG_RBP) == CCFI_CONTEXT_RBP
		    && REGISTER_OFFSET (REG_RAX) == CCFI_CONTEXT_RAX
		    && REGISTER_OFFSET (REG_EFL) == CCFI_CONTEXT_FLAGS
		    && REGISTER_OFFSET (REG_RDX) == CCFI_CONTEXT_RDX
		    && REGISTER_OFFSET (REG_RSP) == CCFI_CONTEXT_RSP
		    && REGISTER_OFFSET (REG_RIP) == CCFI_CONTEXT_RIP
		    && offsetof (ucontext_t, uc_mcontext.fpregs)
			   == CCFI_CONTEXT_FPREGS
		    && offsetof (struct _libc_fpstate, _xmm)
			   == CCFI_FPREGS_XMM0,
		"the trampoline knows the layout of a signal frame");

enum
{
  XSAVE_LEAF = 0xd,
  SSE_COMPONENT = 1,
  PKRU_COMPONENT = 9,
  COMPONENTS_IN_USE = 512 /* A word of an XSAVE area.  */
};

void
ccfi_signals_start (void)
{
  unsigned eax, ebx, ecx, edx;
  if (__get_cpuid_count (7, 0, &eax, &ebx, &ecx, &edx) && (ecx & bit_OSPKE))
    {
      __cpuid_count (XSAVE_LEAF, PKRU_COMPONENT, eax, ebx, ecx, edx);
      ccfi_state.pkru_offset = ebx;
    }
}

/* Where the interrupted code goes on.  */
static struct ccfi_block
resume_point (const ucontext_t *context)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT,
		    context->uc_mcontext.gregs[REG_RIP],
		    context->uc_mcontext.gregs[REG_RSP]);
}

/* A checked pointer, or a copy of a return address, may be in any register.
   The pinned xmm4 is signed where it is hidden, and the key follows it.  */
static struct ccfi_block
saved_registers (const ucontext_t *context)
{
  const mcontext_t *saved = &context->uc_mcontext;
  const int vectors = CCFI_PINNED ? 4 : 16;
  const int halves = saved->fpregs ? 2 * vectors : 0;
  struct ccfi_block link = resume_point (context);
  for (int i = 0; i <= REG_EFL + halves; i++)
    {
      uint64_t word = i <= REG_EFL
			  ? (uint64_t)saved->gregs[i]
			  : ccfi_read_word ((uintptr_t)saved->fpregs->_xmm
					    + (i - REG_EFL - 1) * sizeof word);
      link = ccfi_fact (CCFI_CLAIM_SIGNAL_REGISTER, i, word ^ ccfi_mac (link));
    }
  return link;
}

/* What sigreturn must restore to keep the key safe: PKRU, which hides the
   vault, and the pinned registers.  A header that the kernel rejects, or that
   leaves them out, would reset them.  */
static struct ccfi_block
key_rights (const ucontext_t *context)
{
  uintptr_t area = (uintptr_t)context->uc_mcontext.fpregs;
  if ((!CCFI_PINNED && !ccfi_state.pkru_offset) || !area)
    return ccfi_fact (CCFI_CLAIM_SIGNAL_RIGHTS, 0, 0);

  const struct _fpx_sw_bytes *header = ccfi_software_header (context);
  const uint64_t needed = (ccfi_state.pkru_offset ? 1 << PKRU_COMPONENT : 0)
			  | (CCFI_PINNED ? 1 << SSE_COMPONENT : 0);
  bool restored
      = header->magic1 == FP_XSTATE_MAGIC1
	&& header->xstate_size <= header->extended_size
	&& *(const uint32_t *)(area + header->xstate_size) == FP_XSTATE_MAGIC2
	&& (header->xstate_bv & ccfi_read_word (area + COMPONENTS_IN_USE)
	    & needed)
	       == needed;
  uint32_t pkru = ccfi_state.pkru_offset
		      ? *(const uint32_t *)(area + ccfi_state.pkru_offset)
		      : 0;
  return ccfi_fact (CCFI_CLAIM_SIGNAL_RIGHTS, area,
		    (uint64_t)header->xstate_size << 33
			| (uint64_t)restored << 32 | pkru);
}

static void
report (uintptr_t value, const void *slot, const char *name)
{
  ccfi_report (&(struct ccfi_violation){ .domain = CCFI_DOMAIN_RUNTIME,
					 .value = value,
					 .slot = (uintptr_t)slot,
					 .name = name });
}

static void
do_nothing (int number, siginfo_t *info, void *context)
{
  (void)number;
  (void)info;
  (void)context;
}

void
ccfi_signal_dispatch (int number, siginfo_t *info, void *context,
		      bool delivered)
{
  struct ccfi_disposition disposition = ccfi_handler_of (number);
  ccfi_handler *handler = (ccfi_handler *)disposition.handler;
  if (!handler)
    {
      /* Audit mode goes on, and the frame still needs its way out.  */
      report (0, NULL, "the table of handlers");
      handler = do_nothing;
    }
  if (!delivered)
    {
      handler (number, info, context);
      return;
    }

  /* A handler that asked for its context may edit it.  Its tag then vouches
     for that permission, since a flag on the stack could be flipped.  */
  ucontext_t *frame = context;
  struct ccfi_block may_edit
      = ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT, 0, (uintptr_t)frame);
  uint64_t resume_tag
      = ccfi_mac (disposition.wants_context ? may_edit : resume_point (frame));
  uint64_t registers_tag
      = disposition.wants_context ? 0 : ccfi_mac (saved_registers (frame));
  uint64_t rights_tag = ccfi_mac (key_rights (frame));

  /* Such a handler may also leave by setcontext.  */
#if CCFI_PINNED
  if (disposition.wants_context)
    __ccfi_sign_context (frame);
#endif

  handler (number, info, context);

  /* No other handler may run while the key is back in the frame.  */
  if (CCFI_PINNED)
    ccfi_block_signals ();

  /* The frame's address comes from rsp again, not from a saved register.  */
  frame = __builtin_dwarf_cfa ();
  may_edit = ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT, 0, (uintptr_t)frame);
  const greg_t *rip = &frame->uc_mcontext.gregs[REG_RIP];
  bool edited = !ccfi_verify (resume_point (frame), resume_tag);
  if (!ccfi_verify (may_edit, resume_tag))
    {
      if (edited)
	report (*rip, rip, "the interrupted rip or rsp");
      else if (!ccfi_verify (saved_registers (frame), registers_tag))
	report (*rip, frame, "the interrupted registers");
    }
  if (!ccfi_verify (key_rights (frame), rights_tag))
    report (key_rights (frame).high, frame,
	    CCFI_PINNED ? "the saved vector state or PKRU" : "the saved PKRU");
#if CCFI_PINNED
  ccfi_signal_return (frame, edited);
#endif
}
