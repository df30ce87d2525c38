/* Signal handlers.  The kernel writes all registers to the stack on every
   signal, so each handler is entered through a trampoline.  Each has a stub of
   its own there, which is what the kernel gets.  So the kernel's record is the
   only state of a signal, and whoever saves, restores or calls a stub gets the
   same handler.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SIGNALS_H
#define CCFI_SIGNALS_H

/* Handlers keep these stubs for good.  Should they run out, each signal has
   two more, which it uses in turn.  */
#define CCFI_LASTING_STUBS 1024
#define CCFI_SIGNAL_STUBS (CCFI_LASTING_STUBS + 2 * 64)
#define CCFI_SIGNAL_STUB_SIZE 16

#ifndef __ASSEMBLER__

#include "libccfi/support/system.h"

#include <signal.h>

/* libc keeps these to itself.  */
enum
{
  SIGCANCEL = __SIGRTMIN,
  SIGSETXID = __SIGRTMIN + 1
};

struct ccfi_disposition
{
  uintptr_t handler;
  bool wants_context;
};

/* Return the handler of stub number INDEX.  In audit mode, one that does
   nothing stands in for an entry that is corrupt.  */
struct ccfi_disposition ccfi_handler_of (unsigned index);

extern const char ccfi_signal_stubs[] CCFI_INTERNAL;

static inline bool
ccfi_among_stubs_p (uintptr_t address)
{
  uintptr_t offset = address - (uintptr_t)ccfi_signal_stubs;
  return offset / CCFI_SIGNAL_STUB_SIZE < CCFI_SIGNAL_STUBS
	 && offset % CCFI_SIGNAL_STUB_SIZE == 0;
}

/* Whether ADDRESS is a stub that has a handler.  */
bool ccfi_signal_stub_p (uintptr_t address);

/* Return what the kernel should get for HANDLER, of signal NUMBER.  */
sighandler_t ccfi_enter_handler (int number, sighandler_t handler,
				 bool wants_context);

/* The kernel had INSTALLED.  Return the handler that the program knows, which
   it may call or install again.  */
sighandler_t ccfi_reveal_handler (sighandler_t installed);

/* Stop the program unless CALLER may install HANDLER, which it took from SLOT
   if that is not null.  */
void ccfi_check_handler (sighandler_t handler, const void *slot,
			 uintptr_t caller);

/* sigaction by way of those.  Only the second form checks the handler.  */
int ccfi_sigaction (int number, const struct sigaction *action,
		    struct sigaction *old_action);
int ccfi_checked_sigaction (int number, const struct sigaction *action,
			    struct sigaction *old_action);

struct ccfi_kernel_action
{
  sighandler_t handler;
  unsigned long flags;
  void (*restorer) (void);
  uint64_t mask;
};

static inline void
ccfi_kernel_sigaction (int number, const struct ccfi_kernel_action *action,
		       struct ccfi_kernel_action *old_action)
{
  ccfi_syscall6 (SYS_rt_sigaction, number, (long)action, (long)old_action,
		 sizeof action->mask, 0, 0);
}

void ccfi_signals_start (void);

/* A module's constructors are about to run.  */
void ccfi_signals_start_module (void);

/* If FUNCTION is libc's or our sigaction, signal or one of their kin, return
   the version for hardened callers.  Otherwise return FUNCTION.  */
ccfi_code ccfi_signal_stand_in (ccfi_code function);

/* Call ccfi_note_stand_in for each function that may have one.  */
void ccfi_note_signal_stand_ins (void);

/* Whether FUNCTION is such a version.  */
bool ccfi_signal_stand_in_p (ccfi_code function);

#endif /* !__ASSEMBLER__ */
#endif
