/* Calling the program's handler, and guarding what sigreturn will restore.
   SPDX-License-Identifier: MIT  */

#include "signals.h"

#include "facts.h"
#include "report.h"

#include <cpuid.h>
#include <ucontext.h>

#define REGISTER_OFFSET(name) offsetof (ucontext_t, uc_mcontext.gregs[name])
_Static_assert (REGISTER_OFFSET (REG_R11) == CCFI_CONTEXT_R11
		    && REGISTER_OFFSET (REG_RDX) == CCFI_CONTEXT_RDX
		    && REGISTER_OFFSET (REG_RSP) == CCFI_CONTEXT_RSP
		    && REGISTER_OFFSET (REG_RIP) == CCFI_CONTEXT_RIP
		    && offsetof (ucontext_t, uc_mcontext.fpregs)
			   == CCFI_CONTEXT_FPREGS
		    && offsetof (struct _libc_fpstate, _xmm[13])
			   == CCFI_FPREGS_XMM13,
		"the trampoline knows the layout of a signal frame");

enum
{
  XSAVE_LEAF = 0xd,
  PKRU_COMPONENT = 9,
  /* Words of an XSAVE area.  */
  SOFTWARE_HEADER = 464,
  COMPONENTS_IN_USE = 512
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

/* Which protection keys it may use.  Besides the saved PKRU, a header that
   the kernel rejects or that leaves PKRU out would open the vault too.  */
static struct ccfi_block
key_rights (const ucontext_t *context)
{
  uintptr_t area = (uintptr_t)context->uc_mcontext.fpregs;
  if (!ccfi_state.pkru_offset || !area)
    return ccfi_fact (CCFI_CLAIM_SIGNAL_RIGHTS, 0, 0);

  const struct _fpx_sw_bytes *header
      = (const struct _fpx_sw_bytes *)(area + SOFTWARE_HEADER);
  bool restored
      = header->magic1 == FP_XSTATE_MAGIC1
	&& header->xstate_size <= header->extended_size
	&& *(const uint32_t *)(area + header->xstate_size) == FP_XSTATE_MAGIC2
	&& (header->xstate_bv & ccfi_read_word (area + COMPONENTS_IN_USE))
		   >> PKRU_COMPONENT
	       & 1;
  uint32_t pkru = *(const uint32_t *)(area + ccfi_state.pkru_offset);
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

void
ccfi_signal_dispatch (int number, siginfo_t *info, void *context,
		      bool delivered)
{
  struct ccfi_disposition disposition = ccfi_handler_of (number);
  ccfi_handler *handler = (ccfi_handler *)disposition.handler;
  if (!handler)
    {
      report (0, NULL, "the table of handlers");
      return;
    }
  if (!delivered)
    {
      handler (number, info, context);
      return;
    }

  /* A handler that asked for its context may edit it.  Its tag then vouches
     for that permission, since a flag on the stack could be flipped.  */
  const ucontext_t *frame = context;
  struct ccfi_block may_edit
      = ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT, 0, (uintptr_t)frame);
  uint64_t resume_tag
      = ccfi_mac (disposition.wants_context ? may_edit : resume_point (frame));
  uint64_t rights_tag = ccfi_mac (key_rights (frame));

  handler (number, info, context);

  /* The frame's address comes from rsp again, not from a saved register.  */
  frame = (const ucontext_t *)__builtin_dwarf_cfa ();
  may_edit = ccfi_fact (CCFI_CLAIM_SIGNAL_CONTEXT, 0, (uintptr_t)frame);
  const greg_t *rip = &frame->uc_mcontext.gregs[REG_RIP];
  if (!ccfi_verify (resume_point (frame), resume_tag)
      && !ccfi_verify (may_edit, resume_tag))
    report (*rip, rip, "the interrupted rip or rsp");
  if (!ccfi_verify (key_rights (frame), rights_tag))
    report (key_rights (frame).high, frame, "the saved PKRU");
}
