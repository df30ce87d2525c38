/* Signal handlers.  The kernel writes all registers to the stack on every
   signal, so each handler is entered through a trampoline.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SIGNALS_H
#define CCFI_SIGNALS_H

/* Offsets in ucontext_t and in its floating-point state.  */
#define CCFI_CONTEXT_R11 64
#define CCFI_CONTEXT_RBP 120
#define CCFI_CONTEXT_RDX 136
#define CCFI_CONTEXT_RAX 144
#define CCFI_CONTEXT_RSP 160
#define CCFI_CONTEXT_RIP 168
#define CCFI_CONTEXT_FLAGS 176
#define CCFI_CONTEXT_FPREGS 224
#define CCFI_FPREGS_XMM0 160

#ifndef __ASSEMBLER__

#include "libccfi/support/runtime.h"

#include <signal.h>

typedef void ccfi_handler (int, siginfo_t *, void *);

/* What the kernel is given in place of each handler.  */
CCFI_INTERNAL ccfi_handler ccfi_signal_trampoline;

/* The trampoline goes on here.  DELIVERED is false if stock code, which got
   the trampoline's address from libc, calls it as the previous handler.  */
void ccfi_signal_dispatch (int number, siginfo_t *info, void *context,
			   bool delivered);

/* Under abi=pinned: FRAME has passed its checks, so put the key back and
   resume it.  EDITED says that its handler has changed rip or rsp, as it may.
 */
void ccfi_signal_return (ucontext_t *frame, bool edited);

/* What the kernel says about FRAME's XSAVE area.  */
static inline const struct _fpx_sw_bytes *
ccfi_software_header (const ucontext_t *frame)
{
  const size_t offset = 464;
  return (const void *)((const char *)frame->uc_mcontext.fpregs + offset);
}

struct ccfi_disposition
{
  uintptr_t handler;
  bool wants_context;
};

/* Return the program's handler for signal NUMBER, or a null one.  */
struct ccfi_disposition ccfi_handler_of (int number);

/* Enter HANDLER in the table, and return what the kernel should get.  */
sighandler_t ccfi_enter_handler (int number, sighandler_t handler,
				 bool wants_context);

/* The kernel had INSTALLED, and our table PREVIOUS.  Return the handler that
   the program knows, which it may call or install again.  */
sighandler_t ccfi_reveal_handler (sighandler_t installed,
				  struct ccfi_disposition previous);

/* sigaction by way of those two.  The second form checks the handler.  */
int ccfi_sigaction (int number, const struct sigaction *action,
		    struct sigaction *old_action);
int ccfi_checked_sigaction (int number, const struct sigaction *action,
			    struct sigaction *old_action);

void ccfi_signals_start (void);

/* If FUNCTION is libc's or our sigaction or signal, return the version for
   hardened callers.  Otherwise return FUNCTION.  */
ccfi_code ccfi_signal_stand_in (ccfi_code function);

/* Call ccfi_note_stand_in for each function that may have one.  */
void ccfi_note_signal_stand_ins (void);

/* Whether FUNCTION is such a version.  */
bool ccfi_signal_stand_in_p (ccfi_code function);

/* Whether ADDRESS is one of the few in libccfi that a program can come by.  */
bool ccfi_signal_entry_p (uintptr_t address);

#endif /* !__ASSEMBLER__ */
#endif
