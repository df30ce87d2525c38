/* The frame that the kernel makes for a signal, and that sigreturn restores.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SIGNAL_CONTEXT_H
#define CCFI_SIGNAL_CONTEXT_H

#include "libccfi/wrappers/signals.h"

/* Offsets in ucontext_t and in its floating-point state.  */
#define CCFI_CONTEXT_R8 40
#define CCFI_CONTEXT_R11 64
#define CCFI_CONTEXT_RSI 112
#define CCFI_CONTEXT_RBP 120
#define CCFI_CONTEXT_RDX 136
#define CCFI_CONTEXT_RAX 144
#define CCFI_CONTEXT_RSP 160
#define CCFI_CONTEXT_RIP 168
#define CCFI_CONTEXT_FLAGS 176
#define CCFI_CONTEXT_FPREGS 224
#define CCFI_FPREGS_XMM0 160

/* The kernel's ucontext_t is shorter than libc's.  The siginfo_t follows.  */
#define CCFI_CONTEXT_SIZE 304
#define CCFI_TRAP_FLAG 0x100

#ifndef __ASSEMBLER__

#include <ucontext.h>

/* The tags of a frame, while its handler runs.  */
struct ccfi_seal
{
  uint64_t place;    /* Where it resumes, or that the handler may edit it.  */
  uint64_t contents; /* All its registers or, if it may, PKRU.  */
  uint64_t layout;
  uint64_t restorer;
};

void ccfi_signal_context_start (void);

struct ccfi_handler_call
{
  uintptr_t handler;
  uintptr_t fourth_argument;
};

/* Sign FRAME, of signal NUMBER, for the handler of stub number INDEX.  */
struct ccfi_handler_call ccfi_seal_context (struct ccfi_seal *seal,
					    ucontext_t *frame, unsigned index,
					    int number);

/* The handler has returned: stop the program unless FRAME may go back to the
   kernel, by way of RESTORER.  */
void ccfi_check_context (const struct ccfi_seal *seal, ucontext_t *frame,
			 uintptr_t restorer);

/* Return a keyed digest of all that sigreturn takes from FRAME.  */
uint64_t ccfi_digest_context (const ucontext_t *frame, uint64_t salt);

/* What the kernel says about FRAME's XSAVE area.  */
static inline const struct _fpx_sw_bytes *
ccfi_software_header (const ucontext_t *frame)
{
  const size_t offset = 464;
  return (const void *)((const char *)frame->uc_mcontext.fpregs + offset);
}

/* Return where FRAME holds PKRU, or null.  */
uint32_t *ccfi_saved_pkru (const ucontext_t *frame);

/* Each ABI has its own version of the rest.  */

/* Whether the key's page would stay unreadable with this PKRU.  */
bool ccfi_key_hidden_under_p (uint32_t pkru);

/* FRAME has passed its checks, so give it back its secrets.  EDITED says that
   its handler has changed rip or rsp, as it may.  This may do the sigreturn
   itself.  */
void ccfi_signal_return (ucontext_t *frame, bool edited);

#endif /* !__ASSEMBLER__ */
#endif
