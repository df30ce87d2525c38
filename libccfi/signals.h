/* Signal handlers.  The kernel writes all registers to the stack on every
   signal, so each handler is entered through a trampoline.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SIGNALS_H
#define CCFI_SIGNALS_H

/* Offsets in ucontext_t and in its floating-point state.  */
#define CCFI_CONTEXT_R11 64
#define CCFI_CONTEXT_RDX 136
#define CCFI_CONTEXT_RSP 160
#define CCFI_CONTEXT_RIP 168
#define CCFI_CONTEXT_FPREGS 224
#define CCFI_FPREGS_XMM13 368

#ifndef __ASSEMBLER__

#include "runtime.h"

#include <signal.h>

typedef void ccfi_handler (int, siginfo_t *, void *);

/* What the kernel is given in place of each handler.  */
CCFI_INTERNAL ccfi_handler ccfi_signal_trampoline;

/* The trampoline goes on here.  DELIVERED is false if stock code, which got
   the trampoline's address from libc, calls it as the previous handler.  */
void ccfi_signal_dispatch (int number, siginfo_t *info, void *context,
			   bool delivered);

struct ccfi_disposition
{
  uintptr_t handler;
  bool wants_context;
};

/* Return the program's handler for signal NUMBER, or a null one.  */
struct ccfi_disposition ccfi_handler_of (int number);

void ccfi_signals_start (void);

/* If FUNCTION is libc's or our sigaction or signal, return the version for
   hardened callers.  Otherwise return FUNCTION.  */
ccfi_code ccfi_signal_stand_in (ccfi_code function);

/* Whether ADDRESS is one of the few in libccfi that a program can come by.  */
bool ccfi_signal_entry_p (uintptr_t address);

#endif /* !__ASSEMBLER__ */
#endif
